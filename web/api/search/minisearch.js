// MiniSearch with lemmas.

import { SearchTerms } from "./index.js";

/** @import { default as MiniSearch, AsPlainObject, Options, Query, SearchOptions } from "minisearch" */
/** @import { Model } from "../index.js" */
/** @import { SearchSettings } from "./index.js" */

/**
 * Makes a class that is used just as MiniSearch is. It has its own `tokenize`.
 * @param {typeof MiniSearch} Base
 * @param {Model} model
 * @param {SearchSettings} [settings]
 * @returns {typeof MiniSearch & { terms: SearchTerms }}
 */
export function withLemmas(Base, model, settings) {
  const terms = new SearchTerms(model, settings);

  /**
   * @param {Options} options
   * @returns {Options}
   */
  const withTokenizer = (options) => ({
    ...options,
    tokenize: (text) => terms.ofDocument(text).flatMap((word) => word.terms),
  });

  /**
   * Replaces each word by a choice among its terms, so that `combineWith` applies between words.
   * @param {Query} query
   * @param {SearchOptions} options Those that the query inherits.
   * @returns {Query}
   */
  function expand(query, options) {
    if (typeof query === "symbol") return query;
    if (typeof query !== "string") {
      const queries = query.queries.map((part) => expand(part, { ...options, ...query }));
      return { ...query, queries };
    }
    const { combineWith, prefix, fuzzy, boostTerm, processTerm } = options;
    // A stop word takes its lemmas with it.
    const words = terms.ofQuery(query).filter(({ typed }) => !processTerm || processTerm(typed));
    const allTyped = words.map(({ typed }) => typed);
    /** @type {Query[]} */
    const queries = words.map(({ typed, lemmas }, place) => ({
      combineWith: "OR",
      tokenize: (term) => [term],
      boostTerm: () => boostTerm?.(typed, place, allTyped) ?? 1,
      queries: [
        {
          queries: [typed],
          prefix: typeof prefix === "function" ? prefix(typed, place, allTyped) : prefix,
          fuzzy: typeof fuzzy === "function" ? fuzzy(typed, place, allTyped) : fuzzy,
        },
        { queries: lemmas, prefix: false, fuzzy: false },
      ],
    }));
    return { combineWith, queries };
  }

  return class LemmaSearch extends Base {
    static terms = terms;

    /** @param {Options} options */
    constructor(options) {
      super(withTokenizer(options));
    }

    /**
     * @param {Query} query
     * @param {SearchOptions & { isSuggestion?: boolean }} [options]
     */
    search(query, options = {}) {
      if (options.isSuggestion) return super.search(query, options);
      const { processTerm, searchOptions } = this._options;
      return super.search(expand(query, { processTerm, ...searchOptions, ...options }), options);
    }

    /**
     * A suggestion completes what was typed, so its words stand for themselves alone.
     * @param {string} query
     * @param {SearchOptions} [options]
     */
    autoSuggest(query, options) {
      const tokenize = (/** @type {string} */ text) =>
        terms.ofQuery(text).map(({ typed }) => typed);
      const own = { ...options, tokenize, isSuggestion: true };
      return super.autoSuggest(query, own);
    }

    toJSON() {
      return { ...super.toJSON(), lemmas: terms.label };
    }

    // MiniSearch's loaders, which `loadJSON` and `loadJSONAsync` call, make the base class.

    /**
     * @param {AsPlainObject & { lemmas?: string }} saved
     * @param {Options} options
     */
    static loadJS(saved, options) {
      terms.check(saved.lemmas);
      return Object.setPrototypeOf(Base.loadJS(saved, withTokenizer(options)), this.prototype);
    }

    /**
     * @param {AsPlainObject & { lemmas?: string }} saved
     * @param {Options} options
     */
    static async loadJSAsync(saved, options) {
      terms.check(saved.lemmas);
      const index = await Base.loadJSAsync(saved, withTokenizer(options));
      return Object.setPrototypeOf(index, this.prototype);
    }
  };
}
