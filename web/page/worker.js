// Holds one model on one device, away from the thread that handles typing.

import { loadBundle } from "../api/files.js";
import { load } from "../api/index.js";
import { answer, report } from "./answer.js";
import { asOverrides } from "./corrections.js";
import { modelOf } from "./sources.js";

/** @import { Model } from "../api/index.js" */
/** @import { Device, Override, Trace } from "../api/types.js" */
/** @import { Source } from "./sources.js" */

const OPTIONS = { attention: true, alternatives: 3 };
const TRIAL = "The children saw two wugs sneaking past the old factories .".split(" ");
const TRIALS = 3;

/** @type {Model} */
let model;

const calls = {
  /**
   * @param {Source} source
   * @param {Device} device
   */
  async load(source, device) {
    model = await load(await modelOf(source), { device, onProgress: report });
    return model.info;
  },
  /** @param {Override[]} overrides */
  setOverrides: (overrides) => model.setOverrides(asOverrides(overrides)),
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
  /** @param {Parameters<Model["decode"]>} parameters */
  decode: (...parameters) => model.decode(...parameters),
  /** @param {Trace[]} traces */
  heatmaps: (traces) => traces.map((trace) => model.heatmap(trace)),
  /**
   * @param {string} form
   * @param {Trace[]} traces
   */
  poster: async (form, traces) => (await loadBundle("cpu")).poster(form, traces),
  /** @param {string[][]} rows */
  table: async (rows) => rows.map((await loadBundle("cpu")).tableRow).join(""),
};

/** @typedef {typeof calls} Calls */

answer(calls);
