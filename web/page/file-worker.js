// Takes one file through one model. The page cancels that by ending the worker.

import { download, loadBundle } from "../api/files.js";
import { answer, report } from "./answer.js";
import { asOverrides } from "./corrections.js";
import { modelOf, textOf } from "./sources.js";

/** @import { Override, WasmDocument, WasmModel } from "../api/types.js" */
/** @import { Source } from "./sources.js" */

const MAX_WORDS = 1_000_000;
const BATCH_WORDS = 2000;
const DOUBTS = 30;

/** @type {Promise<{ model: WasmModel, file: WasmDocument, words: number }> | undefined} */
let opened;
/** @type {Override[]} */
let applied = [];
/** @type {unknown} The first list stays, so that no row moves while the visitor works down it. */
let doubts;

/**
 * @param {Source} modelSource
 * @param {Source} source
 */
async function open(modelSource, source) {
  const [bundle, { name, text }] = await Promise.all([loadBundle("cpu"), textOf(source)]);
  const bytes = await modelOf(modelSource);
  const model = bundle.Model.onCpu(typeof bytes === "string" ? await download(bytes) : bytes);
  const file = new bundle.Document(model, name, text);
  const words = file.remaining();
  if (words === 0) throw new Error(`${name} has no words`);
  if (words > MAX_WORDS) {
    const [size, limit] = [words, MAX_WORDS].map((number) => number.toLocaleString("en"));
    throw new Error(`${name} has ${size} words, and the page takes ${limit}; give it to “trainer”`);
  }
  return { model, file, words };
}

/**
 * The forms of the overrides that are in one list and not in the other.
 * @param {Override[]} before
 * @param {Override[]} after
 */
function changedForms(before, after) {
  const keyOf = (/** @type {Override} */ override) => JSON.stringify(override);
  const [old, current] = [before, after].map((list) => new Set(list.map(keyOf)));
  return [...before, ...after]
    .filter((override) => old.has(keyOf(override)) !== current.has(keyOf(override)))
    .map(({ form }) => form);
}

answer({
  /**
   * Brings the analyses up to date with the overrides. The sources count in the first call only.
   * @param {Source} modelSource
   * @param {Source} source
   * @param {Override[]} overrides
   */
  async analyze(modelSource, source, overrides) {
    const { model, file, words } = await (opened ??= open(modelSource, source));
    model.setOverrides(asOverrides(overrides));
    if (file.remaining() === 0) file.revisit(model, changedForms(applied, overrides));
    applied = overrides;
    for (let remaining; (remaining = file.remaining()) > 0;) {
      report({ done: words - remaining, words });
      file.advance(model, BATCH_WORDS);
    }
    doubts ??= file.doubts(DOUBTS);
    return { words, doubts };
  },
  /**
   * @param {"conllu" | "csv" | "json"} format
   * @param {string} separator
   */
  async write(format, separator) {
    // Without a byte order mark, Excel reads UTF-8 as a legacy encoding.
    const mark = format === "csv" ? "\ufeff" : "";
    return new Blob([mark, (await opened)?.file.write(format, separator) ?? ""]);
  },
});
