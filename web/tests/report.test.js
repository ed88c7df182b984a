// The report of `trainer experiment`, opened as a file.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { launch } from "./site.js";
import { run } from "./trainer.js";

const MARKUP = "</script><img src=x>";
const out = mkdtempSync(join(tmpdir(), "lemmascope-report-"));
const browser = await launch();
after(() => browser.close().then(() => rmSync(out, { recursive: true })));

/** Writes a finished run. A word is its form, lemma, answer and tag, and is seen if it is a verb. */
function writeRun(language, splits) {
  const folder = join(out, "runs", language);
  mkdirSync(folder, { recursive: true });
  for (const [split, words] of Object.entries(splits)) {
    const lines = words.map(([form, lemma, predicted_lemma, upos]) => {
      const known = { lookup: form, training_lemmas: upos === "VERB" ? 1 : null };
      const word = { sentence: 0, form, lemma, predicted_lemma, upos, confidence: 0.5 };
      return JSON.stringify({ ...word, ...known });
    });
    writeFileSync(join(folder, `${split}.jsonl.gz`), gzipSync(lines.join("\n")));
  }
  const system = { preset: "default", tasks: ["lemma"], overrides: {}, seed: 1 };
  const settings = { language, size: 100, evaluation: "all", protocol: "ud", ...system };
  const data = { code: language, words: [100, 1, 1], checksum: 0, signature: 0 };
  const summary = { version: "0", settings, data, recipe: {}, parameters: 1, epoch: 1, seconds: 1 };
  writeFileSync(join(folder, "run.json"), JSON.stringify(summary));
  writeFileSync(join(folder, "curve.json"), "[]");
}

const geese = ["geese", "goose", "geese", "NOUN"];
const many = Array.from({ length: 30 }, (_, index) => [`form${index}`, "a", "b", "NOUN"]);
writeRun("aa", {
  test: [["ran", "run", "ran", "VERB"], geese, geese, ["mice", "mouse", MARKUP, "NOUN"]],
  dev: [["went", "go", "wend", "VERB"]],
});
writeRun("bb", { test: many, dev: many });
run(["experiment", "--report-only", "--out", out]);

async function open(t) {
  const url = pathToFileURL(join(out, "report.html")).href;
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(url);
  return { page, forms: () => page.locator("#errors tbody td:first-child").allTextContents() };
}

test("the errors sort by any column, both ways", async (t) => {
  const { page, forms } = await open(t);
  const sortBy = (name) => page.getByRole("button", { name }).click();
  assert.equal((await forms())[0], "geese");
  await sortBy("Form");
  assert.deepEqual(await forms(), ["geese", "mice", "ran"]);
  await sortBy("Form");
  assert.deepEqual(await forms(), ["ran", "mice", "geese"]);
  assert.equal(await page.textContent("[aria-sort=descending]"), "Form");
  // 18 edits, 2 and 1: as numbers, and not as text.
  await sortBy("Edits");
  assert.deepEqual(await forms(), ["mice", "geese", "ran"]);
});

test("the filters combine, and markup in a lemma stays text", async (t) => {
  const { page, forms } = await open(t);
  await page.getByLabel("Kind of word").selectOption("seen");
  assert.deepEqual(await forms(), ["ran"]);
  await page.getByLabel("Tag", { exact: true }).selectOption("NOUN");
  assert.deepEqual(await forms(), []);
  await page.getByLabel("Kind of word").selectOption("");
  await page.getByRole("searchbox").fill("MOUSE");
  assert.deepEqual(await forms(), ["mice"]);
  assert.equal(await page.textContent("#found"), "1 of 3 distinct errors");
  assert.equal(await page.textContent("#errors tbody td:nth-child(3)"), MARKUP);
  assert.equal(await page.locator("img").count(), 0);
});

test("the split and the language choose what is shown", async (t) => {
  const { page, forms } = await open(t);
  const heading = () => page.locator("#detail h3:visible").first().textContent();
  await page.getByLabel("Dev").check();
  assert.deepEqual(await forms(), ["went"]);
  assert.match(await heading(), /aa ·.*of dev/s);
  await page.getByRole("link", { name: "bb" }).click();
  assert.match(await heading(), /bb ·.*of dev/s);
  assert.equal((await forms()).length, 25);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal((await forms()).length, 30);
});
