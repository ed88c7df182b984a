// lunr with lemmas.

import { SearchTerms } from "./index.js";

/** @import Lunr from "lunr" */
/** @import { Model } from "../index.js" */
/** @import { SearchSettings } from "./index.js" */

/**
 * @typedef {object} LemmaLunr
 * @property {(configure: Lunr.ConfigFunction) => Lunr.Index} build In place of `lunr(configure)`.
 * @property {(saved: object) => Lunr.Index} load In place of `lunr.Index.load(saved)`.
 * @property {SearchTerms} terms
 */

/** The parts of a query that do not name a field. */
const NOT_A_FIELD = /[^\s:]+(?=\s|$)/g;

/**
 * Makes indexes in which lemmas take the place of lunr's English stemmer and stop words.
 * @param {typeof Lunr} lunr
 * @param {Model} model
 * @param {SearchSettings} [settings]
 * @returns {LemmaLunr}
 */
export function withLemmas(lunr, model, settings) {
  const terms = new SearchTerms(model, settings);

  /**
   * @param {unknown} field A text, a list of texts, or nothing.
   * @param {object} metadata
   * @returns {Lunr.Token[]}
   */
  const tokenize = (field, metadata) =>
    [field ?? []]
      .flat()
      .flatMap((text) => terms.ofDocument(String(text)))
      .flatMap(({ start, end, terms }, index) => {
        const position = [start, end - start];
        return terms.map((term) => new lunr.Token(term, { ...metadata, position, index }));
      });

  /**
   * Makes an index expand its queries.
   * @param {Lunr.Index} index
   */
  function adapt(index) {
    const { pipeline, invertedIndex } = /** @type {Lunr.Index & Lunr.Index.Attributes} */ (index);
    const [runString, toJSON] = [pipeline.runString.bind(pipeline), pipeline.toJSON.bind(pipeline)];
    /** @param {string} term */
    const expand = (term) => {
      const words = terms.ofQuery(term);
      const all = words.flatMap(({ typed, lemmas }) => [typed, ...lemmas]);
      // A required clause fails at its first term that no document has.
      const present = [...new Set(all)].filter((term) => term in invertedIndex);
      return present.length > 0 ? present : all.slice(0, 1);
    };
    Object.assign(pipeline, {
      runString: (/** @type {string} */ term) => expand(term).flatMap((term) => runString(term)),
      // lunr's own loader refuses a name that it does not know, rather than search without lemmas.
      toJSON: () => [terms.label, ...toJSON()],
    });

    const [search, query] = [index.search.bind(index), index.query.bind(index)];
    // lunr's parser lowers case by English rules, which spoils Turkish.
    index.search = (text) => search(text.replace(NOT_A_FIELD, (part) => model.fold(part)));
    index.query = (fill) =>
      query((built) => {
        fill.call(built, built);
        for (const clause of built.clauses) {
          // A pattern is no word, so it has no lemma.
          if (clause.editDistance || clause.term.includes("*")) {
            clause.usePipeline = false;
          }
          if (!clause.usePipeline) clause.term = terms.spell(clause.term);
        }
      });
    return index;
  }

  return {
    terms,
    build(configure) {
      const builder = Object.assign(new lunr.Builder(), { tokenizer: tokenize });
      configure.call(builder, builder);
      return adapt(builder.build());
    },
    load(saved) {
      const [label, ...pipeline] = Reflect.get(saved, "pipeline") ?? [];
      terms.check(label);
      return adapt(lunr.Index.load({ ...saved, pipeline }));
    },
  };
}
