// Runs a model with WebGPU, and notices when the GPU cannot be trusted.

import { loadBundle } from "./files.js";

/** @import { Analysis, Options, Override, WasmModel } from "./types.js" */

/**
 * A broken driver can return zeros and report no error, so this sentence goes along with every
 * call and must come out as it does on the CPU. Its words are in no lexicon.
 */
const PROBE = ["Wugs", "blicked"];
const PROBE_TOLERANCE = 0.01;

/** @type {Promise<unknown> | undefined} */
let device;
/** @type {Error | undefined} */
let crash;
/** @type {Set<(error: Error) => void>} */
const waitingCalls = new Set();

/**
 * What WebGPU would run on. A software adapter imitates a GPU, far more slowly than the CPU bundle.
 * @returns {Promise<"hardware" | "software" | "none">}
 */
export async function findAdapter() {
  const request = globalThis.navigator?.gpu?.requestAdapter({
    powerPreference: "high-performance",
  });
  const adapter = await request?.catch(() => null);
  if (!adapter) return "none";
  // Older browsers have the flag on the adapter itself.
  const isSoftware = adapter.info?.isFallbackAdapter ?? Reflect.get(adapter, "isFallbackAdapter");
  return isSoftware ? "software" : "hardware";
}

/**
 * wgpu panics on errors, which would leave the call's own promise pending for ever.
 * @template T
 * @param {() => Promise<T>} call
 * @returns {Promise<T>}
 */
function unlessCrashed(call) {
  return new Promise((resolve, reject) => {
    if (crash) throw crash;
    waitingCalls.add(reject);
    call()
      .then(resolve, reject)
      .finally(() => waitingCalls.delete(reject));
  });
}

/** @param {string} message */
function reportCrash(message) {
  crash ??= new Error(message);
  for (const reject of waitingCalls) reject(crash);
  waitingCalls.clear();
}

/** A model on the GPU, whose calls reject rather than hang or give wrong answers. */
export class GpuModel {
  #model;
  #reference;
  /** @type {Promise<unknown>} A model cannot be changed or freed while a call is under way. */
  #queue = Promise.resolve();

  /**
   * @param {Uint8Array} bytes A model file.
   * @param {WasmModel} reference The same model on the CPU.
   * @returns {Promise<GpuModel>}
   */
  static async load(bytes, reference) {
    if ((await findAdapter()) === "none") throw new Error("this browser offers no WebGPU adapter");
    const bundle = await loadBundle("webgpu");
    bundle.onPanic(reportCrash);
    const model = await unlessCrashed(async () => {
      device ??= bundle.Gpu.open();
      return bundle.Model.onGpu(bytes, await device);
    });
    const gpu = new GpuModel(model, reference);
    await gpu.analyze([], {});
    return gpu;
  }

  /**
   * @param {WasmModel} model
   * @param {WasmModel} reference
   */
  constructor(model, reference) {
    this.#model = model;
    this.#reference = reference;
  }

  /**
   * @param {string[][]} sentences
   * @param {Options} options
   * @returns {Promise<Analysis[][]>}
   */
  async analyze(sentences, options) {
    const [expected] = this.#reference.analyzeNow([PROBE], { markup: options.markup ?? false });
    const analyses = await this.#inTurn(() => this.#model.analyze([...sentences, PROBE], options));
    if (!analyses.pop()?.every((word, index) => agree(word, expected[index]))) {
      throw new Error("its results differ from the CPU's");
    }
    return analyses;
  }

  /** @param {Override[]} overrides */
  setOverrides(overrides) {
    this.#inTurn(async () => this.#model.setOverrides(overrides));
  }

  free() {
    this.#inTurn(async () => this.#model.free());
  }

  /**
   * @template T
   * @param {() => Promise<T>} call
   */
  #inTurn(call) {
    const result = this.#queue.then(() => unlessCrashed(call));
    this.#queue = result.catch(() => {});
    return result;
  }
}

/**
 * @param {Analysis} one
 * @param {Analysis} other
 */
function agree(one, other) {
  const gap = Math.abs(one.confidence - other.confidence);
  return one.lemma === other.lemma && one.upos === other.upos && gap < PROBE_TOLERANCE;
}
