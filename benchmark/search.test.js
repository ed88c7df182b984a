import assert from "node:assert/strict";
import { test } from "node:test";
import { score, testOf } from "./search/scores.js";

test("search is scored against the sentences that have the query's lemma", () => {
  const sentence = (form, lemma, upos) => `# text = ${form}\n1\t${form}\t${lemma}\t${upos}\n\n`;
  const { documents, queries } = testOf(
    sentence("Mice", "mouse", "NOUN") +
      sentence("mouse", "mouse", "NOUN") +
      sentence("the", "the", "DET"),
  );
  assert.deepEqual(documents[2], { id: 2, text: "the" });
  assert.deepEqual(queries, [
    { form: "mice", relevant: new Set([0, 1]) },
    { form: "mouse", relevant: new Set([0, 1]) },
  ]);
  const scores = score(queries, (form) => (form === "mice" ? [0, 2] : []));
  assert.deepEqual(scores, { precision: 25, recall: 25, f1: 25 });
});
