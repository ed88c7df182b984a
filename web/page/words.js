// The interlinear view: a card for each word. The cards are radio buttons, for the keyboard's sake.

import { element, featuresOf, meter, tagPill } from "./dom.js";

/** @import { Analysis, Info, Token } from "../api/types.js" */
/** @import { Sentence } from "./backend.js" */

/** @typedef {{ token: Token, analysis: Analysis, radio: HTMLInputElement }} Card */
/** @typedef {{ row: HTMLElement, radios: HTMLInputElement[] }} Row */

/** The browser lays out only the parts in view, so even an endless sentence is cheap to show. */
const PART_WORDS = 100;

/** Shows analysed sentences, and keeps one word selected. */
export class WordList {
  #container;
  #onSelect;
  /** @type {Map<Analysis[], Row[]>} A sentence can occur more than once. */
  #rows = new Map();
  /** @type {Card[]} */
  #cards = [];
  /** The selection is a place in the text, so that it outlasts edits and a change of model. */
  #offset = 0;

  /**
   * @param {HTMLElement} container
   * @param {(card: Card | undefined) => void} onSelect
   */
  constructor(container, onSelect) {
    this.#container = container;
    this.#onSelect = onSelect;
    container.addEventListener("change", ({ target }) => {
      const card = this.#cards.find(({ radio }) => radio === target);
      this.#offset = card?.token.start ?? 0;
      this.#select(card);
    });
  }

  /**
   * Makes the next `show` select the word at this place in the text, or else the one before.
   * @param {number} offset
   */
  aimAt(offset) {
    this.#offset = offset;
  }

  /**
   * Rows that did not change stay in place, which keeps typing into a long text cheap.
   * @param {Sentence[]} sentences
   * @param {Info} info
   */
  show(sentences, info) {
    const spare = this.#rows;
    this.#rows = new Map();
    this.#cards = [];
    const rows = sentences.map(({ tokens, analyses }) => {
      const made = spare.get(analyses)?.shift() ?? drawRow(tokens, analyses, info);
      if (!this.#rows.has(analyses)) this.#rows.set(analyses, []);
      this.#rows.get(analyses)?.push(made);
      tokens.forEach((token, index) => {
        this.#cards.push({ token, analysis: analyses[index], radio: made.radios[index] });
      });
      return made.row;
    });
    for (const { row } of [...spare.values()].flat()) row.remove();
    let next = this.#container.firstElementChild;
    for (const row of rows) {
      if (row === next) next = row.nextElementSibling;
      else this.#container.insertBefore(row, next);
    }
    const aimedAt = this.#cards.findLast(({ token }) => token.start <= this.#offset);
    this.#select(aimedAt ?? this.#cards[0]);
  }

  /** @param {Card | undefined} card */
  #select(card) {
    if (card && !card.radio.checked) {
      card.radio.checked = true;
      this.#reveal(card.radio);
    }
    this.#onSelect(card);
  }

  /**
   * Scrolls the list alone: `scrollIntoView` would also move the page away from the text box.
   * @param {HTMLElement} radio
   */
  #reveal(radio) {
    const list = this.#container.getBoundingClientRect();
    const { top, bottom } = radio.getBoundingClientRect();
    if (top < list.top || bottom > list.bottom) {
      this.#container.scrollTop += (top + bottom - list.top - list.bottom) / 2;
    }
  }
}

/**
 * @param {Token[]} tokens
 * @param {Analysis[]} analyses
 * @param {Info} info
 * @returns {Row}
 */
function drawRow(tokens, analyses, info) {
  const row = element("div", "sentence");
  const radios = tokens.map(({ form }, index) => {
    const radio = Object.assign(element("input", ""), { type: "radio", name: "word" });
    if (index % PART_WORDS === 0) row.append(element("div", "part", drawKey(info)));
    row.lastElementChild?.append(
      element("label", "card word", radio, ...drawLines(form, analyses[index], info)),
    );
    return radio;
  });
  return { row, radios };
}

/**
 * The names of a card's lines.
 * @param {Info} info
 */
function drawKey({ tasks }) {
  const names = [
    "Word",
    tasks.includes("lemma") && "Lemma",
    tasks.includes("lemma") && "Confidence",
    tasks.includes("autoencode") && "Auto-encoding",
    tasks.includes("pos") && "Part of speech",
  ];
  const lines = names.flatMap((name) => (name ? [element("span", "", name)] : []));
  return element("div", "card key", ...lines);
}

/**
 * @param {string} form
 * @param {Analysis} analysis
 * @param {Info} info
 * @returns {HTMLElement[]}
 */
function drawLines(form, analysis, { tasks, tags }) {
  const { lemma, autoencoding, confidence, upos, known } = analysis;
  const values = featuresOf(analysis).map((pair) => pair.slice(pair.indexOf("=") + 1));
  const lines = [
    element("bdi", "form", form),
    tasks.includes("lemma") && element("bdi", "lemma", lemma ?? ""),
    tasks.includes("lemma") && meter(confidence),
    tasks.includes("autoencode") && element("bdi", "autoencoding", autoencoding ?? ""),
    upos !== null && tagPill(upos, tags),
    values.length > 0 && element("span", "feats", values.join(" ")),
    !known && element("span", "unseen", "unseen"),
  ];
  return lines.filter((line) => line !== false);
}
