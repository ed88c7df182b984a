// One model on up to two devices: the CPU answers first, and again whenever the GPU fails.

import { messageOf } from "../api/files.js";
import { Backend } from "./backend.js";

/** @import { Device, Info, Progress } from "../api/types.js" */
/** @import { Request, Result } from "./backend.js" */
/** @import { Source } from "./sources.js" */

/**
 * A device, or `"auto"` for the GPU if it is fast enough to type with.
 * @typedef {Device | "auto"} Choice
 */

/**
 * What the engine has to tell. After `gpuFailed` and `gpuTooSlow` the CPU answers, and after
 * `failed` nothing does.
 * @typedef {{ progress: Progress } | { loaded: Info } | { analysed: Result } | { gpuFailed: string }
 *   | { gpuTooSlow: number } | { failed: string }} News
 */

/** A sentence that takes longer than this many milliseconds lags behind the keys. */
const TYPING_LIMIT = 100;

/** Loads a model, and analyses the latest text on the best device that is ready. */
export class Engine {
  #source;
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
  /** @type {Request} */
  #request = { text: "", overrides: [] };
  #work = new AbortController();

  /**
   * @param {Source} source
   * @param {(news: News) => void} listener
   */
  constructor(source, listener) {
    this.#source = source;
    this.#listener = listener;
    this.#cpu = new Backend("cpu", (progress) => listener({ progress }));
    this.#loaded = this.#cpu.remote.call("load", source, "cpu");
    this.#loaded.then(
      (loaded) => listener({ loaded }),
      (error) => this.#fail(this.#cpu, error),
    );
  }

  /** The worker on the CPU, which also draws and decodes. */
  get remote() {
    return this.#cpu.remote;
  }

  /**
   * Replaces the text. Work on the one before is dropped.
   * @param {Request} request
   */
  async analyze(request) {
    this.#request = request;
    this.#work.abort();
    this.#work = new AbortController();
    const { signal } = this.#work;
    const backend = (this.#isGpuReady && this.#gpu) || this.#cpu;
    try {
      await this.#loaded;
      await backend.analyze(request, signal, (analysed) => {
        this.#listener({ analysed });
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
    if (choice === "cpu") return this.#gpu ? this.#dropGpu() : undefined;
    if (this.#gpu) return;
    const gpu = new Backend("webgpu");
    this.#gpu = gpu;
    try {
      // The large bundle must not hold up what the visitor came for.
      await this.#firstResult;
      await gpu.remote.call("load", this.#source, "webgpu");
      const milliseconds = choice === "auto" ? await gpu.remote.call("timeSentence") : 0;
      if (this.#choice === "auto" && milliseconds > TYPING_LIMIT) {
        this.#dropGpu();
        return this.#listener({ gpuTooSlow: milliseconds });
      }
      this.#isGpuReady = true;
      this.analyze(this.#request);
    } catch (error) {
      this.#fail(gpu, error);
    }
  }

  /** Ends the workers. The listener hears nothing more. */
  close() {
    this.#isClosed = true;
    this.#work.abort();
    this.#cpu.remote.close();
    this.#gpu?.remote.close();
  }

  /** A bundle cannot recover from a panic, so each try of the GPU gets a worker of its own. */
  #dropGpu() {
    this.#gpu?.remote.close();
    this.#gpu = null;
    this.#isGpuReady = false;
    this.analyze(this.#request);
  }

  /**
   * @param {Backend} backend
   * @param {unknown} error
   */
  #fail(backend, error) {
    if (this.#isClosed) return;
    if (backend === this.#cpu) {
      this.close();
      this.#listener({ failed: messageOf(error) });
    } else if (backend === this.#gpu) {
      this.#dropGpu();
      this.#listener({ gpuFailed: messageOf(error) });
    }
  }
}
