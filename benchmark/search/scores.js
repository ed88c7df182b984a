// A search test made from a treebank: its sentences are the documents, and its lemmas say which
// of them a query should find.

import { linesOf, sentencesOf } from "../texts.js";

const CONTENT_TAGS = ["ADJ", "ADV", "NOUN", "PROPN", "VERB"];

/** @typedef {{ form: string, relevant: Set<number> }} Query */
/** @typedef {{ precision: number, recall: number, f1: number }} Scores */

/**
 * Each distinct pair of a content word's form and its lemma is a query.
 * @param {string} conllu
 * @returns {{ documents: { id: number, text: string }[], queries: Query[] }}
 */
export function testOf(conllu) {
  /** @type {Map<string, Set<number>>} */
  const sentencesByLemma = new Map();
  /** @type {Map<string, Query>} */
  const queries = new Map();
  sentencesOf(conllu).forEach((rows, id) => {
    for (const [, written, marked, upos] of rows) {
      const [form, lemma] = [written.toLowerCase(), marked.toLowerCase().replaceAll("#", "")];
      const relevant = sentencesByLemma.get(lemma) ?? new Set();
      sentencesByLemma.set(lemma, relevant.add(id));
      if (CONTENT_TAGS.includes(upos) && lemma !== "_" && /^[\p{L}\p{M}]+$/u.test(form)) {
        queries.set(`${form} ${lemma}`, { form, relevant });
      }
    }
  });
  const documents = linesOf(conllu).map((text, id) => ({ id, text }));
  return { documents, queries: [...queries.values()] };
}

/**
 * The mean over queries of each score, in percent.
 * @param {Query[]} queries
 * @param {(form: string) => number[]} search
 * @returns {Scores}
 */
export function score(queries, search) {
  const sums = { precision: 0, recall: 0, f1: 0 };
  const weight = 100 / queries.length;
  for (const { form, relevant } of queries) {
    const found = search(form);
    const right = found.filter((id) => relevant.has(id)).length;
    sums.precision += (weight * right) / (found.length || 1);
    sums.recall += (weight * right) / relevant.size;
    sums.f1 += (weight * 2 * right) / (found.length + relevant.size);
  }
  return sums;
}
