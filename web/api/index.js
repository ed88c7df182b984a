// Lemmascope's JavaScript interface. It works in a window, in a worker and in Node.
//
//     const model = await load();
//     model.lemmatize("The wolves ran."); // [{ form: "The", lemma: "the", ... }, ...]

import { batches, formsOf } from "./batches.js";
import { download, ENGLISH, loadBundle, messageOf } from "./files.js";
import { findAdapter, GpuModel } from "./gpu.js";

/** @import { Bundle, WasmModel } from "./types.js" */

/** @typedef {import("./types.js").Analysis} Analysis */
/** @typedef {import("./types.js").Device} Device */
/** @typedef {import("./types.js").Info} Info */
/** @typedef {import("./types.js").Options} Options */
/** @typedef {import("./types.js").Override} Override */
/** @typedef {import("./types.js").Overrides} Overrides */
/** @typedef {import("./types.js").Progress} Progress */
/** @typedef {import("./types.js").SearchTree} SearchTree */
/** @typedef {import("./types.js").Token} Token */
/** @typedef {import("./types.js").Trace} Trace */
/** @typedef {import("./types.js").Word} Word */

export { findAdapter };

/** The longest text of one call, in UTF-16 code units. */
export const MAX_TEXT_LENGTH = 5_000_000;
/** WebAssembly never gives memory back, so long texts go through it in parts. */
const WORDS_PER_CALL = 2000;

/**
 * Downloads a model and makes it ready.
 * @param {string | URL | Uint8Array | ArrayBuffer} [source] The address of a model file, in Node its
 *   path, or its bytes. The default is English.
 * @param {object} [settings]
 * @param {Device | "auto"} [settings.device] Where `analyze` computes. With `"webgpu"`, a GPU that
 *   is missing or fails is an error. `"auto"` takes a hardware GPU while it works, else the CPU.
 * @param {(progress: Progress) => void} [settings.onProgress]
 * @param {Overrides} [settings.overrides] Corrections that overrule the model.
 * @returns {Promise<Model>}
 */
export async function load(source = ENGLISH, { device = "cpu", onProgress, overrides = [] } = {}) {
  if (!["cpu", "webgpu", "auto"].includes(device)) {
    throw new TypeError(`The device must be "cpu", "webgpu" or "auto", not "${device}".`);
  }
  const isAddress = typeof source === "string" || source instanceof URL;
  if (!isAddress && typeof source?.byteLength !== "number") {
    throw new TypeError("load takes a model's address or bytes first, or undefined for English.");
  }
  const corrections = listOverrides(overrides);
  let bundle, bytes, cpu;
  try {
    const file = isAddress ? download(source, onProgress) : new Uint8Array(source);
    [bundle, bytes] = await Promise.all([loadBundle("cpu"), file]);
    cpu = bundle.Model.onCpu(bytes);
  } catch (cause) {
    throw new Error(`Cannot load ${isAddress ? source : "the model"}: ${messageOf(cause)}`, {
      cause,
    });
  }
  let gpu = null;
  if (device === "webgpu") {
    gpu = await GpuModel.load(bytes, cpu);
  } else if (device === "auto" && (await findAdapter()) === "hardware") {
    gpu = await GpuModel.load(bytes, cpu).catch(() => null);
  }
  const model = new Model(bundle, cpu, gpu, device === "auto");
  model.setOverrides(corrections);
  return model;
}

/** A loaded model. `load` makes one. */
export class Model {
  #bundle;
  /** @type {WasmModel | null} */
  #unfreed;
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
    this.#unfreed = cpu;
    this.#gpu = gpu;
    this.#fallsBack = fallsBack;
    /** @type {Info} What the model file says about itself. */
    this.info = cpu.info();
  }

  get #cpu() {
    if (!this.#unfreed) throw new Error("This model has been freed. Load it again.");
    return this.#unfreed;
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
    return this.#cpu.split(checked(text));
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
   * @param {Options & { onProgress?: (progress: { done: number, total: number }) => void }} [options]
   *   `onProgress` counts words.
   * @returns {Promise<Word[]>}
   */
  async analyze(text, { onProgress, ...options } = {}) {
    const sentences = this.split(text);
    const total = sentences.reduce((sum, tokens) => sum + tokens.length, 0);
    /** @type {Word[]} */
    const words = [];
    for (const batch of batches(sentences, WORDS_PER_CALL)) {
      // A browser paints and takes input only between tasks.
      if (words.length > 0) await new Promise((resolve) => setTimeout(resolve));
      const analyses = await this.analyzeSentences(batch.map(formsOf), options);
      for (const word of merge(batch, analyses)) words.push(word);
      onProgress?.({ done: words.length, total });
    }
    return words;
  }

  /**
   * The lemmas that a word can have when no sentence decides, the likeliest first.
   * @param {string} word
   * @param {number} [count] How many to give, at most.
   * @returns {{ lemma: string, confidence: number }[]}
   */
  candidates(word, count = 4) {
    const form = checked(word).trim();
    if (!form || count < 1) return [];
    const [[analysis]] = this.#cpu.analyzeNow([[form]], { alternatives: count - 1 });
    const { lemma, confidence, alternatives } = analysis;
    return lemma === null ? [] : [{ lemma, confidence }, ...alternatives];
  }

  /**
   * A word in small letters, by its language's rules, and in one of its possible encodings.
   * @param {string} word
   * @returns {string}
   */
  fold(word) {
    return this.#cpu.fold(checked(word));
  }

  /**
   * Replaces the corrections that overrule the model.
   * @param {Overrides} overrides
   */
  setOverrides(overrides) {
    const list = listOverrides(overrides);
    this.#cpu.setOverrides(list);
    this.#gpu?.setOverrides(list);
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
   * Spells one word's lemma with the decoder alone, on the CPU, and keeps every step of the search.
   * @param {string[]} forms The words of its sentence.
   * @param {number} word Its place among them.
   * @param {string[]} [forced] The symbols that the output has to start with.
   * @returns {SearchTree | null} Nothing if there is no such word, or the model gives no lemmas.
   */
  decode(forms, word, forced = []) {
    return this.#cpu.decode(forms, word, forced);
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
    this.#unfreed?.free();
    this.#gpu?.free();
    this.#unfreed = this.#gpu = null;
  }
}

/** @param {string} text */
function checked(text) {
  if (typeof text !== "string") throw new TypeError(`Expected a string, not ${typeof text}.`);
  if (text.length > MAX_TEXT_LENGTH) {
    throw new RangeError(
      `The text has ${text.length} characters; the limit is ${MAX_TEXT_LENGTH}.`,
    );
  }
  return text;
}

/**
 * @param {Overrides} overrides
 * @returns {Override[]}
 */
function listOverrides(overrides) {
  const list = Array.isArray(overrides)
    ? overrides
    : [...(overrides instanceof Map ? overrides : Object.entries(overrides))].map(
        ([form, lemma]) => ({ form, lemma, upos: null }),
      );
  return list.map((override) => {
    const { form, lemma, upos } = override ?? {};
    if (![form, lemma].every((text) => typeof text === "string" && text.trim())) {
      throw new TypeError(`An override needs a form and a lemma: ${JSON.stringify(override)}`);
    }
    return { form: form.trim(), lemma: lemma.trim(), upos: upos || null };
  });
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
