// The texts that are timed, and the awkward ones that are made from them.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

/** @typedef {string[]} Row The ten fields of a word in CoNLL-U. */

export const FORM = 1;
const LEMMA = 2;

/** @param {string} path */
export function unzip(path) {
  return gunzipSync(readFileSync(path)).toString();
}

/**
 * The words of each sentence, without multiword tokens and empty nodes.
 * @param {string} conllu
 * @returns {Row[][]}
 */
export function sentencesOf(conllu) {
  return conllu
    .split("\n\n")
    .map((block) => block.match(/^\d+\t.*/gm)?.map((line) => line.split("\t")) ?? [])
    .filter((rows) => rows.length > 0);
}

/** @param {Row[][]} sentences */
export function conlluOf(sentences) {
  const lines = (/** @type {Row[]} */ rows) =>
    rows.map((row, index) => `${row.with(0, String(index + 1)).join("\t")}\n`).join("");
  return sentences.map((rows) => `${lines(rows)}\n`).join("");
}

/**
 * Each sentence as it was written.
 * @param {string} conllu
 */
export function linesOf(conllu) {
  return Array.from(conllu.matchAll(/^# text = (.*)/gm), ([, text]) => text);
}

/**
 * Replaces the Latin letters of every form, lemma and `# text`.
 * @param {string} conllu
 * @param {(place: number, isCapital: boolean) => number} codePoint For a place in the alphabet.
 */
function respell(conllu, codePoint) {
  const text = (/** @type {string} */ text) =>
    text.replace(/[a-z]/gi, (letter) =>
      String.fromCodePoint(codePoint(parseInt(letter, 36) - 10, letter < "a")),
    );
  return conllu.replace(/(?<=^# text = ).*/gm, text).replace(/^\d.*/gm, (line) =>
    line
      .split("\t")
      .map((field, column) => (column === FORM || column === LEMMA ? text(field) : field))
      .join("\t"),
  );
}

/**
 * The corpus in Armenian letters.
 * @param {string} conllu
 */
export function inAnotherScript(conllu) {
  return respell(conllu, (place, isCapital) => (isCapital ? 0x531 : 0x561) + place);
}

/**
 * A longer corpus that repeats no text: each copy has its letters shifted one place further.
 * @param {string} conllu
 * @param {number} copies At most 26.
 */
export function multiplied(conllu, copies) {
  return Array.from({ length: copies }, (_, shift) =>
    respell(conllu, (place, isCapital) => (isCapital ? 0x41 : 0x61) + ((place + shift) % 26)),
  ).join("");
}

/**
 * The first so many distinct forms, each as a sentence.
 * @param {Row[][]} sentences
 * @param {number} count
 */
export function distinctWords(sentences, count) {
  const byForm = new Map(sentences.flat().map((row) => [row[FORM], [row]]));
  return [...byForm.values()].slice(0, count);
}
