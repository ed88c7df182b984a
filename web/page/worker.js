// Holds one model on one device, away from the thread that handles typing.

import { messageOf } from "../api/files.js";
import { load } from "../api/index.js";

/** @import { Model } from "../api/index.js" */
/** @import { Device, Trace } from "../api/types.js" */

const ALTERNATIVES = 3;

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
  analyze: (sentences) =>
    model.analyzeSentences(sentences, { attention: true, alternatives: ALTERNATIVES }),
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
