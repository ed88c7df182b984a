// The page's end of the conversation with a worker.

/** @import { Calls } from "./worker.js" */

/** A worker whose functions can be awaited. */
export class Remote {
  #worker;
  /** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #lastId = 0;
  /** @type {Error | null} */
  #failure = null;

  /**
   * @param {string} script One of this folder's workers.
   * @param {(progress: any) => void} [onProgress]
   */
  constructor(script, onProgress) {
    this.#worker = new Worker(new URL(script, import.meta.url), { type: "module" });
    this.#worker.addEventListener("message", ({ data: { id, result, error, progress } }) => {
      if (this.#failure) return;
      if (progress) return onProgress?.(progress);
      const caller = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error === undefined) caller?.resolve(result);
      else caller?.reject(new Error(error));
    });
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.close(event.message ?? "the page's worker could not start");
    });
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Parameters<Calls[Name]>} parameters
   * @returns {Promise<Awaited<ReturnType<Calls[Name]>>>}
   */
  call(name, ...parameters) {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = ++this.#lastId;
      this.#waiting.set(id, { resolve, reject });
      this.#worker.postMessage({ id, name, parameters });
    });
  }

  /** Ends the worker, and rejects its calls from now on. */
  close(reason = "the worker was closed") {
    this.#worker.terminate();
    this.#failure ??= new Error(reason);
    for (const { reject } of this.#waiting.values()) reject(this.#failure);
    this.#waiting.clear();
  }
}
