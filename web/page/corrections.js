/** @import { Override } from "../api/types.js" */

/**
 * A form's only override also mends its tag wherever the model was guessing. The page corrects a
 * lemma under one tag, and must leave the form's other readings alone, so no override stands alone.
 * @param {Override[]} corrections
 * @returns {Override[]}
 */
export function asOverrides(corrections) {
  return corrections.flatMap((correction) => [correction, correction]);
}
