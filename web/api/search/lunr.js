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
   * The longest word of *l’école* or *John’s*, with the wildcards at the term's ends.
   * @param {string} term
   */
  function mainWord(term) {
    const [, before, inside, after] = /^(\**)(.*?)(\**)$/s.exec(term) ?? [];
    if (inside.includes("*")) return term;
    const words = model
      .split(inside)
      .flat()
      .map(({ start, end }) => inside.slice(start, end));
    return (
      before +
      words.reduce((longest, word) => (word.length >= longest.length ? word : longest), "") +
      after
    );
  }

  /**
   * Makes an index expand its queries.
   * @param {Lunr.Index} index
   */
  function adapt(index) {
    const { pipeline, invertedIndex, fields } = /** @type {Lunr.Index & Lunr.Index.Attributes} */ (
      index
    );
    const [runString, toJSON] = [pipeline.runString.bind(pipeline), pipeline.toJSON.bind(pipeline)];
    /**
     * One clause for each word of the clause. Its term lists the word's terms, in JSON.
     * @param {Lunr.Query.Clause} clause
     * @returns {Lunr.Query.Clause[]}
     */
    const expand = (clause) => {
      // A pattern is no word, so it has no lemma.
      if (!clause.usePipeline || clause.editDistance || clause.term.includes("*")) {
        return [{ ...clause, usePipeline: false, term: terms.spell(mainWord(clause.term)) }];
      }
      const isProhibited = Reflect.get(clause, "presence") === lunr.Query.presence.PROHIBITED;
      return terms
        .ofQuery(isProhibited ? mainWord(clause.term) : clause.term)
        .map(({ typed, lemmas }) => {
          // A required clause fails at its first term that no document has.
          const present = [typed, ...lemmas].filter((term) => term in invertedIndex);
          return { ...clause, term: JSON.stringify(present.length > 0 ? present : [typed]) };
        });
    };
    Object.assign(pipeline, {
      runString: (/** @type {string} */ list) =>
        JSON.parse(list).flatMap((/** @type {string} */ term) => runString(term)),
      // lunr's own loader refuses a name that it does not know, rather than search without lemmas.
      toJSON: () => [terms.label, ...toJSON()],
    });

    const [search, query] = [index.search.bind(index), index.query.bind(index)];
    // lunr's parser lowers case by English rules, which spoils Turkish.
    index.search = (text) => search(text.replace(NOT_A_FIELD, (part) => model.fold(part)));
    index.query = (fill) => {
      const asked = new lunr.Query(fields);
      fill.call(asked, asked);
      const clauses = asked.clauses.flatMap(expand);
      // With no clause at all, lunr would give every document.
      if (clauses.length === 0 && asked.clauses.length > 0) return [];
      return query((built) => void built.clauses.push(...clauses));
    };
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
