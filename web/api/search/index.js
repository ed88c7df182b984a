// Turns documents and queries into search terms, for any search library.
//
// A word of a document is indexed under its form and under the lemma that its sentence gives it.
// A word of a query has no sentence to speak of, so it stands for each of its likely lemmas.

import { withoutDiacritics } from "./diacritics.js";

/** @import { Model, Word } from "../index.js" */

/**
 * @typedef {object} SearchSettings
 * @property {boolean} [foldDiacritics] Whether *kuce* finds *kuća*. By default it does not.
 * @property {number} [minConfidence] How likely a query's lemma must be, unless it is the likeliest.
 */

/** @typedef {{ start: number, end: number }} Span In UTF-16 code units. */
/** @typedef {Span & { terms: string[] }} IndexedWord */

/**
 * @typedef {object} QueryWord It matches a document that has any of its terms.
 * @property {string} typed The only term to which prefix and fuzzy matching should apply.
 * @property {string[]} lemmas Its other terms.
 */

/** Chosen on dev sentences with `scripts/search-quality`. */
const MIN_CONFIDENCE = 0.1;

/** The runs of letters and digits in *e-mail* or *etc.* An apostrophe or a joiner parts nothing. */
const PIECES = /[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}]|['’\p{Cf}]+(?=\p{L}))*/gu;

/** The terms of one model, under one choice of settings. */
export class SearchTerms {
  #model;
  #foldsDiacritics;
  #minConfidence;

  /**
   * @param {Model} model
   * @param {SearchSettings} [settings]
   */
  constructor(model, { foldDiacritics = false, minConfidence = MIN_CONFIDENCE } = {}) {
    if (typeof model?.candidates !== "function") {
      throw new TypeError("Expected a model, as `await load()` gives it.");
    }
    this.#model = model;
    this.#foldsDiacritics = foldDiacritics;
    this.#minConfidence = minConfidence;
  }

  /** What an index has to be searched with. It is saved with the index. */
  get label() {
    const language = this.#model.info.language ?? "no language";
    return `lemmascope (${language}, foldDiacritics: ${Boolean(this.#foldsDiacritics)})`;
  }

  /**
   * Refuses a saved index whose terms are spelled otherwise, where a search would quietly miss them.
   * @param {unknown} saved The `label` that it was saved with.
   */
  check(saved) {
    if (saved === this.label) return;
    const made = String(saved).startsWith("lemmascope") ? `with ${saved}` : "without lemmas";
    throw new Error(`The index was made ${made}, and is being loaded with ${this.label}.`);
  }

  /**
   * The one spelling that a word has as a term.
   * @param {string} word
   * @returns {string}
   */
  spell(word) {
    const folded = this.#model.fold(word).replaceAll("’", "'");
    return this.#foldsDiacritics ? withoutDiacritics(folded) : folded;
  }

  /**
   * The words of a document, without punctuation, each with the terms that should find it.
   * @param {string} text
   * @returns {IndexedWord[]}
   */
  ofDocument(text) {
    /** @type {Map<string, string>} Most words recur, and each spelling is a call into wasm. */
    const spellings = new Map();
    const spell = (/** @type {string} */ word) => {
      const spelling = spellings.get(word) ?? this.spell(word);
      spellings.set(word, spelling);
      return spelling;
    };
    return this.#words(text).map(({ word: { form, lemma, start, end }, pieces }) => {
      const terms = [...pieces, form, lemma ?? form].map(spell);
      return { start, end, terms: [...new Set(terms)] };
    });
  }

  /**
   * @param {string} query
   * @returns {QueryWord[]}
   */
  ofQuery(query) {
    return this.#words(query).flatMap(({ word: { form, lemma }, pieces }) => {
      const whole = [form, lemma ?? form, ...this.#likelyLemmas(form)];
      return pieces.map((piece) => {
        const typed = this.spell(piece);
        const own = pieces.length > 1 ? this.#likelyLemmas(piece) : [];
        const lemmas = new Set([...whole, ...own].map((term) => this.spell(term)));
        lemmas.delete(typed);
        return { typed, lemmas: [...lemmas] };
      });
    });
  }

  /**
   * Where a text has any of the terms, for highlighting. The spans are in order and do not overlap.
   * @param {string} text
   * @param {Iterable<string>} terms Those that the search library says were matched.
   * @returns {Span[]}
   */
  findMatches(text, terms) {
    const wanted = new Set(terms);
    /** @type {Span[]} */
    const spans = [];
    for (const { start, end, terms } of this.ofDocument(text)) {
      // Both words of French *du* have its span.
      const isNew = start >= (spans.at(-1)?.end ?? 0);
      if (isNew && terms.some((term) => wanted.has(term))) spans.push({ start, end });
    }
    return spans;
  }

  /**
   * @param {string} text
   * @returns {{ word: Word, pieces: string[] }[]}
   */
  #words(text) {
    return this.#model.lemmatize(text).flatMap((word) => {
      const pieces = text.slice(word.start, word.end).match(PIECES);
      return pieces ? [{ word, pieces }] : [];
    });
  }

  /** @param {string} word */
  #likelyLemmas(word) {
    return this.#model
      .candidates(word)
      .filter(({ confidence }, rank) => rank === 0 || confidence >= this.#minConfidence)
      .map(({ lemma }) => lemma);
  }
}
