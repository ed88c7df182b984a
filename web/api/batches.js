/**
 * Groups sentences, in order, closing each group once it has this many words.
 * @template Word
 * @param {Iterable<Word[]>} sentences
 * @param {number} words
 * @returns {Generator<Word[][]>}
 */
export function* batches(sentences, words) {
  /** @type {Word[][]} */
  let batch = [];
  let size = 0;
  for (const sentence of sentences) {
    batch.push(sentence);
    size += sentence.length;
    if (size >= words) {
      yield batch;
      batch = [];
      size = 0;
    }
  }
  if (batch.length > 0) yield batch;
}

/**
 * @param {import("./types.js").Token[]} sentence
 * @returns {string[]}
 */
export function formsOf(sentence) {
  return sentence.map((token) => token.form);
}
