// Keeps the analysis of a changing text up to date, on one device.

import { batches, formsOf } from "../api/batches.js";
import { Remote } from "./remote.js";

/** @import { Analysis, Device, Override, Progress, Token } from "../api/types.js" */

/**
 * @typedef {object} Sentence
 * @property {number} id The same for as long as the sentence and its analyses stay the same.
 * @property {{ forms: string[], analyses: Analysis[] }} words
 */

/** @typedef {{ text: string, overrides: Override[] }} Request */

/**
 * @typedef {object} Result
 * @property {string} text
 * @property {Device} device
 * @property {(Sentence & { starts: number[] })[]} sentences Those that are analysed so far.
 * @property {number} remaining Words still to analyse.
 * @property {number} computed Words analysed since the text last changed.
 * @property {number} milliseconds The time that they took.
 */

/** A newer text waits for one batch at most. A GPU pays mostly by the call, so it takes more. */
const BATCH_WORDS = { cpu: 60, webgpu: 500 };

/** @param {Token[]} tokens */
const keyOf = (tokens) => JSON.stringify(formsOf(tokens));

let lastId = 0;

/** A worker with a model on one device. */
export class Backend {
  /** @type {Map<string, Sentence>} The sentences of the last text: an edit redoes only its own. */
  #analyses = new Map();
  #overrides = "[]";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Device} device
   * @param {(progress: Progress) => void} [onProgress]
   */
  constructor(device, onProgress) {
    this.device = device;
    this.remote = new Remote("worker.js", onProgress);
  }

  /**
   * Analyses a text, reporting after each batch, unless a newer request aborts this one first.
   * @param {Request} request
   * @param {AbortSignal} signal
   * @param {(result: Result) => void} report
   * @returns {Promise<void>}
   */
  analyze(request, signal, report) {
    const run = this.#queue.then(() => this.#run(request, signal, report));
    this.#queue = run.catch(() => {});
    return run;
  }

  /**
   * @param {Request} request
   * @param {AbortSignal} signal
   * @param {(result: Result) => void} report
   */
  async #run({ text, overrides }, signal, report) {
    if (signal.aborted) return;
    if (JSON.stringify(overrides) !== this.#overrides) {
      await this.remote.call("setOverrides", overrides);
      this.#overrides = JSON.stringify(overrides);
      this.#analyses.clear();
    }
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
        const sentence = this.#analyses.get(keys[index]);
        return sentence ? [{ ...sentence, starts: tokens.map(({ start }) => start) }] : [];
      });
      const milliseconds = performance.now() - started;
      const remaining = total - computed;
      report({ text, device: this.device, sentences: analysed, remaining, computed, milliseconds });
    };

    if (total === 0) reportSoFar();
    for (const batch of batches(missing.values(), BATCH_WORDS[this.device])) {
      if (signal.aborted) return;
      const analyses = await this.remote.call("analyze", batch.map(formsOf));
      batch.forEach((tokens, index) => {
        const words = { forms: formsOf(tokens), analyses: analyses[index] };
        this.#analyses.set(keyOf(tokens), { id: ++lastId, words });
      });
      computed += batch.flat().length;
      reportSoFar();
    }
  }
}
