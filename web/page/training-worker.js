// Trains one model, with the bundle that only this worker loads.

import { answer, report } from "./answer.js";
import { textOf } from "./sources.js";

/** @import { Task } from "../api/types.js" */
/** @import { Source } from "./sources.js" */

const BUNDLE = new URL("../wasm/lemmascope-train.js", import.meta.url);
const MIN_FRAME_MILLISECONDS = 250;
/** Frames are this share of the time so far apart, so that a long run does not pile them up. */
const FRAME_SHARE = 1 / 60;

let isStopped = false;

answer({
  /**
   * @param {Source} source
   * @param {Task[]} tasks
   * @param {string} word The one to watch, or nothing for one from the corpus.
   * @param {string} modelName
   * @returns {Promise<File>} The model.
   */
  async train(source, tasks, word, modelName) {
    const { name, text } = await textOf(source);
    const bundle = await import(BUNDLE.href);
    await bundle.default();
    const training = new bundle.Training(name, text, tasks, word);
    const started = performance.now();
    for (let hasMore = true, due = 0; ; hasMore = training.step()) {
      // The request to stop arrives only between tasks.
      await new Promise((resolve) => setTimeout(resolve));
      const [elapsed, isLast] = [performance.now() - started, isStopped || !hasMore];
      if (elapsed >= due || isLast) {
        report({ ...training.frame(), seconds: elapsed / 1000 });
        due = elapsed + Math.max(MIN_FRAME_MILLISECONDS, FRAME_SHARE * elapsed);
      }
      if (isLast) return new File([training.finish()], modelName);
    }
  },
  stop() {
    isStopped = true;
  },
});
