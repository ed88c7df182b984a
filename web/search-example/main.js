// Searches a few texts twice: with MiniSearch as it comes, and with lemmas.

import { load } from "../api/index.js";
import { withLemmas } from "../api/search/minisearch.js";
import { TEXTS } from "./texts.js";

/** @import { Span } from "../api/search/index.js" */

/** @type {typeof import("minisearch")} The site's build puts a copy here. */
const { default: MiniSearch } = await import(new URL("minisearch/index.js", import.meta.url).href);

const OPTIONS = { fields: ["title", "text"] };

/** @typedef {(text: string, terms: string[]) => Span[]} FindMatches */

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const input = /** @type {HTMLInputElement} */ (find("#query"));

/** @type {FindMatches} */
function findExactMatches(text, terms) {
  return [...text.matchAll(/\p{L}+/gu)]
    .filter(([word]) => terms.includes(word.toLowerCase()))
    .map(({ 0: word, index }) => ({ start: index, end: index + word.length }));
}

/**
 * @param {string} tag
 * @param {...(Node | string)} children Strings become text, never markup.
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {Span[]} spans
 */
function highlighted(text, spans) {
  const marked = spans.flatMap(({ start, end }, place) => [
    text.slice(spans[place - 1]?.end, start),
    element("mark", text.slice(start, end)),
  ]);
  return [...marked, text.slice(spans.at(-1)?.end)];
}

/**
 * Keeps one column of the page up to date with the query.
 * @param {string} column
 * @param {import("minisearch").default} index
 * @param {FindMatches} findMatches
 */
function connect(column, index, findMatches) {
  index.addAll(TEXTS);
  const show = () => {
    const results = index.search(input.value, { combineWith: "AND" });
    const items = results.map(({ id, terms }) => {
      const mark = (/** @type {string} */ text) => highlighted(text, findMatches(text, terms));
      const { title, text } = TEXTS[id];
      return element("li", element("h3", ...mark(title)), element("p", ...mark(text)));
    });
    find(`${column} ol`).replaceChildren(...items);
    find(`${column} .count`).textContent = `${results.length} of ${TEXTS.length} fables`;
  };
  input.addEventListener("input", show);
  show();
}

for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => {
    input.value = button.textContent;
    input.dispatchEvent(new Event("input"));
  });
}

connect("#exact", new MiniSearch(OPTIONS), findExactMatches);
try {
  const LemmaSearch = withLemmas(MiniSearch, await load());
  const { terms } = LemmaSearch;
  connect("#lemmas", new LemmaSearch(OPTIONS), (text, found) => terms.findMatches(text, found));
} catch (error) {
  find("#lemmas .count").textContent = error instanceof Error ? error.message : String(error);
}
