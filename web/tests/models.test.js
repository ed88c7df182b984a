// The shipped models, and what the manifest and the docs say about them.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { load } from "../../dist/api/index.js";

const { models } = JSON.parse(readFileSync("dist/models/manifest.json", "utf8"));
const defaults = models.filter(({ file, language }) => file === `${language}.safetensors`);
const table = readFileSync("docs/languages.md", "utf8").split("\n");

test("sixteen languages have a default model", () => assert.equal(defaults.length, 16));

for (const entry of defaults) {
  test(`${entry.name}: the file is small, and is what the manifest and the docs say`, async () => {
    const path = `dist/models/${entry.file}`;
    assert.ok(statSync(path).size === entry.bytes && entry.bytes <= 1_200_000);
    const model = await load(path);
    for (const key of ["language", "credit", "licence"]) assert.equal(model.info[key], entry[key]);
    for (const { text, word } of entry.examples) {
      const forms = model.lemmatize(text).map(({ form }) => form);
      assert.ok(forms.includes(word), `${word} is not among ${forms}`);
    }
    assert.ok(entry.pairs.length > 0);
    for (const pair of entry.pairs) {
      const lemmaOf = ({ text, word }) =>
        model.lemmatize(text).findLast(({ form }) => form === word).lemma;
      assert.notEqual(...pair.map(lemmaOf), pair[0].word);
    }
    model.free();
    const rows = table.filter((line) => line.includes(`\`${entry.language}\``)).join("");
    for (const fact of [entry.treebank, entry.licence, entry.accuracy.lemma.toFixed(2)]) {
      assert.ok(rows.includes(fact), `docs/languages.md lacks ${fact}`);
    }
  });
}

test("lemmas have the treebank's markup only on request", async () => {
  for (const [language, form, marked] of [
    ["fi", "viikonloppuna", "viikon#loppu"],
    ["nl", "afgelopen", "af_lopen"],
  ]) {
    const model = await load(`dist/models/${language}.safetensors`);
    assert.equal(model.lemmatize(form, { markup: true })[0].lemma, marked);
    assert.equal(model.lemmatize(form)[0].lemma, marked.replace(/[#_]/, ""));
    assert.ok(model.candidates(form).every(({ lemma }) => !/[#_]/.test(lemma)));
    model.free();
  }
});
