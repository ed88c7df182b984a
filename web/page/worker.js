// Holds one model on one device, away from the thread that handles typing.

import { messageOf } from "../api/files.js";
import { load } from "../api/index.js";

/** @import { Model } from "../api/index.js" */
/** @import { Device, Trace } from "../api/types.js" */

const OPTIONS = { attention: true, alternatives: 3 };
const TRIAL = "The children saw two wugs sneaking past the old factories .".split(" ");
const TRIALS = 3;

/** @type {Model} */
let model;

const calls = {
  /**
   * @param {string} url
   * @param {Device} device
   */
  async load(url, device) {
    model = await load(url, { device, onProgress: (progress) => postMessage({ progress }) });
    return model.info;
  },
  /** @param {string} text */
  split: (text) => model.split(text),
  /** @param {string[][]} sentences */
  analyze: (sentences) => model.analyzeSentences(sentences, OPTIONS),
  /** The milliseconds of a sentence. The best try counts, since the first also compiles kernels. */
  async timeSentence() {
    const times = [];
    for (let trial = 0; trial < TRIALS; trial++) {
      const started = performance.now();
      await calls.analyze([TRIAL]);
      times.push(performance.now() - started);
    }
    return Math.min(...times);
  },
  /** @param {Trace[]} traces */
  heatmaps: (traces) => traces.map((trace) => model.heatmap(trace)),
};

/** @typedef {typeof calls} Calls */

addEventListener("message", async ({ data: { id, name, parameters } }) => {
  try {
    const call = calls[/** @type {keyof Calls} */ (name)];
    postMessage({ id, result: await Reflect.apply(call, null, parameters) });
  } catch (error) {
    postMessage({ id, error: messageOf(error) });
  }
});
