// The selected word: where its lemma came from, what else it could be, and its heatmaps.

import { element, featuresOf, meter, tagPill } from "./dom.js";

/** @import { Analysis, Info } from "../api/types.js" */

const ORIGINS = {
  decoder: "The decoder spelled this lemma, one letter at a time.",
  editor: "The editor answered: it was sure where the stem ends and what follows it.",
  lexicon: "The lexicon answered: training saw this form with this tag, and taught its lemma.",
  override: "An override answered: it names the lemma of this form.",
  copy: "The form was copied: it is an address, has no letters, or is more than the decoder can spell.",
};

const CAPTIONS = {
  lemma: "Where the decoder looked while it spelled the lemma.",
  autoencode: "Where a second decoder looked while it spelled the word again.",
  pos: "Where the tagger looked, in the word and around it.",
};

/**
 * @param {HTMLElement} container
 * @param {string} form
 * @param {Analysis} analysis
 * @param {string[]} heatmaps The SVG of each of its traces.
 * @param {Info} info
 */
export function fillDetail(container, form, analysis, heatmaps, info) {
  const figures = heatmaps.map((svg, index) => drawFigure(svg, captionOf(analysis, index)));
  const summary = element("div", "summary", drawFacts(form, analysis, info));
  if (analysis.lemma !== null) summary.append(drawCandidates(analysis.lemma, analysis));
  container.replaceChildren(summary, element("div", "figures", ...figures));
  container.querySelectorAll(".heatmap").forEach(scrollToWord);
}

/**
 * @param {string} form
 * @param {Analysis} analysis
 * @param {Info} info
 */
function drawFacts(form, analysis, { tags }) {
  const { lemma, upos, known, origin } = analysis;
  const heading = element("h2", "", element("bdi", "form", form));
  if (lemma !== null)
    heading.append(element("span", "arrow", " → "), element("bdi", "lemma", lemma));
  const chips = element("p", "chips");
  if (upos !== null) chips.append(tagPill(upos, tags));
  chips.append(...featuresOf(analysis).map((pair) => element("span", "chip", pair)));
  chips.append(
    known
      ? element("span", "chip", "seen in training")
      : element("span", "unseen", "unseen in training"),
  );
  const facts = element("div", "facts", heading, chips);
  if (lemma !== null) facts.append(element("p", "origin", ORIGINS[origin]));
  return facts;
}

/**
 * @param {string} lemma
 * @param {Analysis} analysis
 */
function drawCandidates(lemma, { confidence, alternatives }) {
  const items = [{ lemma, confidence }, ...alternatives].map((candidate) =>
    element("li", "", element("bdi", "", candidate.lemma), meter(candidate.confidence)),
  );
  const title = alternatives.length > 0 ? "Lemma and alternatives" : "Lemma, with no alternative";
  return element("div", "candidates", element("h3", "", title), element("ol", "", ...items));
}

/**
 * @param {Analysis} analysis
 * @param {number} index
 */
function captionOf({ traces, origin }, index) {
  const { task } = traces[index];
  if (task !== "lemma" || origin === "decoder") return element("figcaption", "", CAPTIONS[task]);
  const source = {
    editor: "The editor",
    lexicon: "The lexicon",
    override: "An override",
    copy: "A copy",
  }[origin];
  const caveat = `${source} answered. This heatmap shows the decoder’s own spelling, which was not used.`;
  return element("figcaption", "caveat", caveat);
}

/**
 * @param {string} svg
 * @param {HTMLElement} caption
 */
function drawFigure(svg, caption) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const scroller = element("div", "heatmap", drawing);
  scroller.style.setProperty("--width", `${drawing.getAttribute("width")}px`);
  // A heatmap wider than the screen scrolls, which the keyboard can do only with the focus on it.
  scroller.tabIndex = 0;
  scroller.addEventListener("scroll", () => {
    const scale = drawing.clientWidth / Number(drawing.getAttribute("width"));
    const shift = `translate(${scroller.scrollLeft / scale})`;
    drawing.querySelector(".margin")?.setAttribute("transform", shift);
  });
  return element("figure", "", scroller, caption);
}

/**
 * On a narrow screen, the context before the word would fill the view.
 * @param {Element} scroller
 */
function scrollToWord(scroller) {
  const letter = scroller.querySelector(".word-symbol")?.getBoundingClientRect();
  const { left, width } = scroller.getBoundingClientRect();
  if (letter) scroller.scrollLeft = letter.left - left - width / 3;
}
