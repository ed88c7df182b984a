// A worker's end of the conversation with the page. `Remote` is the other.

import { messageOf } from "../api/files.js";

/**
 * Lets the page call these functions.
 * @param {Record<string, Function>} calls
 */
export function answer(calls) {
  addEventListener("message", async ({ data: { id, name, parameters } }) => {
    try {
      postMessage({ id, result: await calls[name](...parameters) });
    } catch (error) {
      postMessage({ id, error: messageOf(error) });
    }
  });
}

/**
 * Tells the page how a call is going.
 * @param {unknown} progress
 */
export function report(progress) {
  postMessage({ progress });
}
