// One model on up to two devices: the CPU answers first, and again whenever the GPU fails.

import { messageOf } from "../api/files.js";
import { Backend } from "./backend.js";

/** @import { Device, Info, Progress, Trace } from "../api/types.js" */
/** @import { Result } from "./backend.js" */

/**
 * A device, or `"auto"` for the GPU if it is fast enough to type with.
 * @typedef {Device | "auto"} Choice
 */

/**
 * @typedef {object} Listener
 * @property {(progress: Progress) => void} onProgress
 * @property {(info: Info) => void} onLoad
 * @property {(result: Result) => void} onResult
 * @property {(reason: string) => void} onGpuFailure The CPU is taking over.
 * @property {(milliseconds: number) => void} onGpuTooSlow The CPU goes on.
 * @property {(message: string) => void} onFailure Nothing can answer.
 */

/** A sentence that takes longer than this many milliseconds lags behind the keys. */
const TYPING_LIMIT = 100;

/** Loads a model, and analyses the latest text on the best device that is ready. */
export class Engine {
  #url;
  #listener;
  #cpu;
  #loaded;
  /** @type {Backend | null} */
  #gpu = null;
  #isGpuReady = false;
  /** @type {Choice} */
  #choice = "cpu";
  /** @type {(value?: unknown) => void} */
  #noteResult = () => {};
  #firstResult = new Promise((resolve) => (this.#noteResult = resolve));
  #isClosed = false;
  #text = "";
  #request = new AbortController();

  /**
   * @param {string} url
   * @param {Listener} listener
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
    this.#cpu = new Backend("cpu", listener.onProgress);
    this.#loaded = this.#cpu.remote.call("load", url, "cpu");
    this.#loaded.then(listener.onLoad, (error) => this.#fail(this.#cpu, error));
  }

  /**
   * Replaces the text. Work on the one before is dropped.
   * @param {string} text
   */
  async analyze(text) {
    this.#text = text;
    this.#request.abort();
    this.#request = new AbortController();
    const { signal } = this.#request;
    const backend = (this.#isGpuReady && this.#gpu) || this.#cpu;
    try {
      await this.#loaded;
      await backend.analyze(text, signal, (result) => {
        this.#listener.onResult(result);
        this.#noteResult();
      });
    } catch (error) {
      this.#fail(backend, error);
    }
  }

  /**
   * Switches device. The CPU goes on answering until the GPU is ready.
   * @param {Choice} choice
   */
  async use(choice) {
    this.#choice = choice;
    if (choice === "cpu") return this.#dropGpu();
    if (this.#gpu) return;
    const gpu = new Backend("webgpu");
    this.#gpu = gpu;
    try {
      // The large bundle must not hold up what the visitor came for.
      await this.#firstResult;
      await gpu.remote.call("load", this.#url, "webgpu");
      const milliseconds = choice === "auto" ? await gpu.remote.call("timeSentence") : 0;
      if (this.#choice === "auto" && milliseconds > TYPING_LIMIT) {
        this.#dropGpu();
        return this.#listener.onGpuTooSlow(milliseconds);
      }
      this.#isGpuReady = true;
      this.analyze(this.#text);
    } catch (error) {
      this.#fail(gpu, error);
    }
  }

  /** @param {Trace[]} traces */
  heatmaps(traces) {
    return this.#cpu.remote.call("heatmaps", traces);
  }

  /** Ends the workers. The listener hears nothing more. */
  close() {
    this.#isClosed = true;
    this.#request.abort();
    this.#cpu.remote.close();
    this.#gpu?.remote.close();
  }

  /** A bundle cannot recover from a panic, so each try of the GPU gets a worker of its own. */
  #dropGpu() {
    this.#gpu?.remote.close();
    this.#gpu = null;
    this.#isGpuReady = false;
    this.analyze(this.#text);
  }

  /**
   * @param {Backend} backend
   * @param {unknown} error
   */
  #fail(backend, error) {
    if (this.#isClosed) return;
    if (backend === this.#cpu) {
      this.close();
      this.#listener.onFailure(messageOf(error));
    } else if (backend === this.#gpu) {
      this.#dropGpu();
      this.#listener.onGpuFailure(messageOf(error));
    }
  }
}
