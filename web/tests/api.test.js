// The JavaScript interface, called as another site would call it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { load } from "../../dist/api/index.js";
import { assertSameWords, launch, visit } from "./site.js";
import { lemmatize } from "./trainer.js";

const TEXT = "😀 Cafe\u0301s opened.\r\n\r\nThe 𝒳 geese blicked 水.";
const FIELDS = ["form", "lemma", "upos", "feats", "start", "end", "known", "origin"];

const browser = await launch();
after(() => browser.close());

/** An empty page whose global `model` is the English one. */
async function open(t, device) {
  const replaced = { "": { type: "text/html", body: "<!doctype html>" } };
  const { page } = await visit(t, browser, { replaced });
  await page.evaluate(async (device) => {
    const { load } = await import("/api/index.js");
    const onProgress = (progress) => (window.progress = progress);
    window.model = await load("models/en.safetensors", { device, onProgress });
  }, device);
  return page;
}

test("lemmatize and analyze give the command line's words, with UTF-16 offsets", async (t) => {
  const page = await open(t);
  const expected = lemmatize("dist/models/en.safetensors", TEXT);
  const words = await page.evaluate((text) => window.model.lemmatize(text), TEXT);
  assertSameWords(words, expected, FIELDS);
  for (const { form, start, end } of words) assert.equal(TEXT.slice(start, end), form);

  const traced = await page.evaluate(
    (text) => window.model.analyze(text, { attention: true }),
    TEXT,
  );
  assertSameWords(traced, expected, FIELDS);
  const { traces } = traced.find((word) => word.form === "blicked");
  assert.deepEqual(
    traces.map((trace) => trace.task),
    ["lemma", "autoencode", "pos"],
  );
  for (const { attention } of traces.flatMap((trace) => trace.steps)) {
    assert.ok(Math.abs(attention.reduce((sum, weight) => sum + weight) - 1) < 1e-4);
  }
  const { loaded, total } = await page.evaluate(() => window.progress);
  assert.equal(loaded, total);
});

test("Node loads a model from a path or a file URL, and gives the same words", async () => {
  const path = "dist/models/en.safetensors";
  const expected = lemmatize(path, TEXT);
  for (const address of [path, pathToFileURL(path), pathToFileURL(path).href]) {
    const model = await load(address, { device: "auto" });
    assertSameWords(model.lemmatize(TEXT), expected, FIELDS);
    model.free();
  }
  await assert.rejects(load("absent.safetensors"), /Cannot load absent.*no such file/);
});

test("a text of several batches loses no word", async (t) => {
  const page = await open(t);
  const starts = await page.evaluate(() =>
    window.model.lemmatize("The cat ran off ! ".repeat(900)).map((word) => word.start),
  );
  const expected = Array.from({ length: 4500 }, (_, n) => 18 * Math.floor(n / 5) + 4 * (n % 5));
  assert.deepEqual(starts, expected);
});

test("empty text gives nothing, and wrong input a clear error", async (t) => {
  const page = await open(t);
  assert.deepEqual(await page.evaluate(() => window.model.lemmatize(" \n")), []);
  await assert.rejects(
    page.evaluate(() => window.model.lemmatize(7)),
    /Expected a string/,
  );
  await assert.rejects(
    page.evaluate(() => window.model.lemmatize("a".repeat(5e6 + 1))),
    /limit/,
  );
});

test("without an adapter, auto takes the CPU and webgpu refuses", async (t) => {
  const page = await open(t, "auto");
  assert.equal(await page.evaluate(() => window.model.device), "cpu");
  await assert.rejects(open(t, "webgpu"), /no WebGPU adapter/);
});

test("a word alone has candidates, and overrides overrule them until they are replaced", async () => {
  const bytes = readFileSync("dist/models/en.safetensors");
  const model = await load(bytes, { overrides: { geese: "gander" } });
  const [first, second] = model.candidates("left");
  assert.deepEqual([first.lemma, second.lemma].sort(), ["leave", "left"]);
  assert.ok(first.confidence >= second.confidence && first.confidence + second.confidence <= 1);
  assert.deepEqual([model.candidates(" "), model.candidates("left", 1).length], [[], 1]);
  const [{ lemma, origin }] = model.lemmatize("Geese");
  assert.deepEqual([lemma, origin], ["gander", "override"]);
  model.setOverrides([]);
  assert.notEqual(model.lemmatize("Geese")[0].origin, "override");
  assert.throws(() => model.setOverrides([{ form: "geese" }]), /a form and a lemma/);
  model.free();
  assert.throws(() => model.lemmatize("geese"), /has been freed/);
});

test("analyze reports its progress", async () => {
  const [model, reports] = [await load(), []];
  await model.analyze("The cat ran off ! ".repeat(900), { onProgress: (it) => reports.push(it) });
  assert.deepEqual(
    reports,
    [2000, 4000, 4500].map((done) => ({ done, total: 4500 })),
  );
  model.free();
});

test("memory does not grow over thousands of new words, nor over models that are freed", async () => {
  const { memory } = await (await import("../../dist/wasm/lemmascope-cpu.js")).default();
  let number = 36 ** 4;
  const newWord = () => (number++).toString(36).replace(/\d/g, (digit) => "aeiouyrstn"[digit]);
  const sizeAfter = async (models, calls) => {
    for (let count = 0; count < models; count++) {
      const model = await load();
      for (let call = 0; call < calls; call++) model.lemmatize(`The ${newWord()}s ran.`);
      model.free();
    }
    return memory.buffer.byteLength;
  };
  // The cache of forms and the allocator settle within about 12,000 words. Another model's blocks
  // can still fall differently, by less than a leak of 22 bytes a call would add.
  const limit = (await sizeAfter(1, 12_000)) + 4 * 65_536;
  assert.ok((await sizeAfter(1, 24_000)) <= limit);
  assert.ok((await sizeAfter(20, 1)) <= limit);
});

test("memory does not grow over 200 runs of one text", async (t) => {
  const page = await open(t);
  const [early, late] = await page.evaluate(async (text) => {
    const { memory } = await (await import("/wasm/lemmascope-cpu.js")).default();
    const sizeAfter = async (runs) => {
      for (let run = 0; run < runs; run++) await window.model.analyze(text, { attention: true });
      return memory.buffer.byteLength;
    };
    return [await sizeAfter(10), await sizeAfter(200)];
  }, TEXT);
  assert.equal(late, early);
});
