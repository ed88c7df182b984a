// Lemmascope's JavaScript interface. It works in a window, in a worker and in Node.
//
//     const model = await load("models/en.safetensors");
//     model.lemmatize("The wolves ran."); // [{ form: "The", lemma: "the", ... }, ...]

import { batches, formsOf } from "./batches.js";
import { download, loadBundle, messageOf } from "./files.js";
import { findAdapter, GpuModel } from "./gpu.js";

/** @import { Analysis, Bundle, Device, Info, Options, Progress, Token, Trace, WasmModel, Word } from "./types.js" */

export { findAdapter };

/** The longest text of one call, in UTF-16 code units. */
export const MAX_TEXT_LENGTH = 5_000_000;
/** WebAssembly never gives memory back, so long texts go through it in parts. */
const WORDS_PER_CALL = 2000;

/**
 * Downloads a model and makes it ready.
 * @param {string | URL} url The address of a model file, or in Node its path.
 * @param {object} [settings]
 * @param {Device | "auto"} [settings.device] Where `analyze` computes. With `"webgpu"`, a GPU that
 *   is missing or fails is an error. `"auto"` takes a hardware GPU while it works, else the CPU.
 * @param {(progress: Progress) => void} [settings.onProgress]
 * @returns {Promise<Model>}
 */
export async function load(url, { device = "cpu", onProgress } = {}) {
  if (!["cpu", "webgpu", "auto"].includes(device)) {
    throw new TypeError(`The device must be "cpu", "webgpu" or "auto", not "${device}".`);
  }
  let bundle, bytes, cpu;
  try {
    [bundle, bytes] = await Promise.all([loadBundle("cpu"), download(url, onProgress)]);
    cpu = bundle.Model.onCpu(bytes);
  } catch (cause) {
    throw new Error(`Cannot load ${url}: ${messageOf(cause)}`, { cause });
  }
  let gpu = null;
  if (device === "webgpu") {
    gpu = await GpuModel.load(bytes, cpu);
  } else if (device === "auto" && (await findAdapter()) === "hardware") {
    gpu = await GpuModel.load(bytes, cpu).catch(() => null);
  }
  return new Model(bundle, cpu, gpu, device === "auto");
}

/** A loaded model. `load` makes one. */
export class Model {
  #bundle;
  #cpu;
  #gpu;
  #fallsBack;

  /**
   * @param {Bundle} bundle
   * @param {WasmModel} cpu
   * @param {GpuModel | null} gpu
   * @param {boolean} fallsBack Whether the CPU takes over when the GPU fails.
   */
  constructor(bundle, cpu, gpu, fallsBack) {
    this.#bundle = bundle;
    this.#cpu = cpu;
    this.#gpu = gpu;
    this.#fallsBack = fallsBack;
    /** @type {Info} What the model file says about itself. */
    this.info = cpu.info();
  }

  /**
   * Where `analyze` computes now.
   * @returns {Device}
   */
  get device() {
    return this.#gpu ? "webgpu" : "cpu";
  }

  /**
   * Splits a text into sentences of words.
   * @param {string} text
   * @returns {Token[][]}
   */
  split(text) {
    if (typeof text !== "string") throw new TypeError(`Expected a string, not ${typeof text}.`);
    if (text.length > MAX_TEXT_LENGTH) {
      throw new RangeError(
        `The text has ${text.length} characters; the limit is ${MAX_TEXT_LENGTH}.`,
      );
    }
    return this.#cpu.split(text);
  }

  /**
   * The words of a text with their lemmas and tags, computed at once on the CPU.
   * @param {string} text
   * @param {Options} [options]
   * @returns {Word[]}
   */
  lemmatize(text, options = {}) {
    return [...batches(this.split(text), WORDS_PER_CALL)].flatMap((batch) =>
      merge(batch, this.#cpu.analyzeNow(batch.map(formsOf), options)),
    );
  }

  /**
   * The same words as `lemmatize` gives, computed on the model's device.
   * @param {string} text
   * @param {Options} [options]
   * @returns {Promise<Word[]>}
   */
  async analyze(text, options = {}) {
    const parts = [];
    for (const batch of batches(this.split(text), WORDS_PER_CALL)) {
      parts.push(merge(batch, await this.analyzeSentences(batch.map(formsOf), options)));
    }
    return parts.flat();
  }

  /**
   * Analyses sentences that are already split into words, on the model's device.
   * @param {string[][]} sentences
   * @param {Options} [options]
   * @returns {Promise<Analysis[][]>}
   */
  async analyzeSentences(sentences, options = {}) {
    if (this.#gpu) {
      try {
        return await this.#gpu.analyze(sentences, options);
      } catch (error) {
        if (!this.#fallsBack) throw error;
        this.#gpu = null;
      }
    }
    return this.#cpu.analyzeNow(sentences, options);
  }

  /**
   * Draws one of a word's `traces`.
   * @param {Trace} trace
   * @returns {string} An `<svg>` element, with all text escaped.
   */
  heatmap(trace) {
    return this.#bundle.heatmap(trace);
  }

  /** Releases the model's memory now, without waiting for the garbage collector. */
  free() {
    this.#cpu.free();
    this.#gpu?.free();
  }
}

/**
 * Adds each analysis to its token.
 * @param {Token[][]} sentences
 * @param {Analysis[][]} analyses
 * @returns {Word[]}
 */
function merge(sentences, analyses) {
  // Spreading two objects into a third costs several times as much.
  return sentences.flatMap((tokens, sentence) =>
    tokens.map((token, word) => Object.assign(token, analyses[sentence][word])),
  );
}
