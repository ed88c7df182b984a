// Keeps the analysis of a changing text up to date, on one device.

import { batches, formsOf } from "../api/batches.js";
import { Remote } from "./remote.js";

/** @import { Analysis, Device, Progress, Token } from "../api/types.js" */

/**
 * @typedef {object} Sentence
 * @property {Token[]} tokens
 * @property {Analysis[]} analyses The same array for as long as the sentence stays the same.
 */

/**
 * @typedef {object} Result
 * @property {Device} device
 * @property {Sentence[]} sentences Those that are analysed so far.
 * @property {number} remaining Words still to analyse.
 * @property {number} computed Words analysed since the text last changed.
 * @property {number} milliseconds The time that they took.
 */

/** A newer text waits for one batch at most. A GPU pays mostly by the call, so it takes more. */
const BATCH_WORDS = { cpu: 60, webgpu: 500 };

/** @param {Token[]} tokens */
const keyOf = (tokens) => JSON.stringify(formsOf(tokens));

/** A worker with a model on one device. */
export class Backend {
  /** @type {Map<string, Analysis[]>} The sentences of the last text: an edit redoes only its own. */
  #analyses = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Device} device
   * @param {(progress: Progress) => void} [onProgress]
   */
  constructor(device, onProgress) {
    this.device = device;
    this.remote = new Remote(onProgress);
  }

  /**
   * Analyses a text, reporting after each batch, unless a newer request aborts this one first.
   * @param {string} text
   * @param {AbortSignal} signal
   * @param {(result: Result) => void} report
   * @returns {Promise<void>}
   */
  analyze(text, signal, report) {
    const run = this.#queue.then(() => this.#run(text, signal, report));
    this.#queue = run.catch(() => {});
    return run;
  }

  /**
   * @param {string} text
   * @param {AbortSignal} signal
   * @param {(result: Result) => void} report
   */
  async #run(text, signal, report) {
    if (signal.aborted) return;
    const started = performance.now();
    const sentences = await this.remote.call("split", text);
    const keys = sentences.map(keyOf);
    const missing = new Map(sentences.map((tokens, index) => [keys[index], tokens]));
    for (const key of this.#analyses.keys()) {
      if (!missing.delete(key)) this.#analyses.delete(key);
    }

    const total = [...missing.values()].flat().length;
    let computed = 0;
    const reportSoFar = () => {
      if (signal.aborted) return;
      const analysed = sentences.flatMap((tokens, index) => {
        const analyses = this.#analyses.get(keys[index]);
        return analyses ? [{ tokens, analyses }] : [];
      });
      const milliseconds = performance.now() - started;
      const remaining = total - computed;
      report({ device: this.device, sentences: analysed, remaining, computed, milliseconds });
    };

    if (total === 0) reportSoFar();
    for (const batch of batches(missing.values(), BATCH_WORDS[this.device])) {
      if (signal.aborted) return;
      const analyses = await this.remote.call("analyze", batch.map(formsOf));
      batch.forEach((tokens, index) => this.#analyses.set(keyOf(tokens), analyses[index]));
      computed += batch.flat().length;
      reportSoFar();
    }
  }
}
