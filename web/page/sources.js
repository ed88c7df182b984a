// Reads, in a worker, a file that the visitor chose or that the site holds.

import { download, messageOf } from "../api/files.js";

/** @typedef {string | File} Source An address, or the visitor's file. */

const MAX_MODEL_BYTES = 200e6;
const MAX_TEXT_BYTES = 50e6;

/**
 * @param {Source} source
 * @returns {Promise<string | Uint8Array>} What `load` takes.
 */
export async function modelOf(source) {
  if (typeof source === "string") return source;
  if (source.size > MAX_MODEL_BYTES) throw tooLarge(source.name, MAX_MODEL_BYTES);
  return new Uint8Array(await source.arrayBuffer());
}

/**
 * @param {Source} source
 * @returns {Promise<{ name: string, text: string }>}
 */
export async function textOf(source) {
  const file =
    typeof source === "string"
      ? new File([/** @type {BufferSource} */ (await download(source))], source)
      : source;
  const { name } = file;
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_TEXT_BYTES) throw tooLarge(name, MAX_TEXT_BYTES);
      output.enqueue(chunk);
    },
  });
  const isZipped = /\.gz$/i.test(name);
  const stream = isZipped
    ? file.stream().pipeThrough(new DecompressionStream("gzip"))
    : file.stream();
  /** @type {BlobPart[]} */
  const chunks = [];
  const sink = new WritableStream({ write: (chunk) => void chunks.push(chunk) });
  await stream
    .pipeThrough(limit)
    .pipeTo(sink)
    .catch((cause) => {
      throw size > MAX_TEXT_BYTES ? cause : new Error(`${name}: ${messageOf(cause)}`, { cause });
    });
  /** @type {string} It follows a byte order mark, and puts U+FFFD for what it cannot read. */
  const text = new (Reflect.get(globalThis, "FileReaderSync"))().readAsText(new Blob(chunks));
  const faults = ["\ufffd", "\0"].map((fault) => text.indexOf(fault)).filter((at) => at >= 0);
  if (faults.length > 0) {
    const line = text.slice(0, Math.min(...faults)).split(/\r\n?|\n/).length;
    const advice = "save it as UTF-8 text, or as CSV UTF-8 from a spreadsheet";
    throw new Error(`${name}, line ${line}: a character cannot be read; ${advice}`);
  }
  return { name, text };
}

/**
 * @param {string} name
 * @param {number} limit
 */
function tooLarge(name, limit) {
  return new Error(`${name} is over the page’s limit of ${limit / 1e6} MB; give it to “trainer”`);
}
