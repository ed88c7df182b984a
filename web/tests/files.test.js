// Whole files in the page, corrections, and what is downloaded.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  answered,
  assertShows,
  download,
  drop,
  enter,
  goTo,
  launch,
  select,
  visit,
} from "./site.js";
import { lemmatize, run, trainTinyModel } from "./trainer.js";

const ENGLISH = "dist/models/en.safetensors";
const TEXT = "The 👩‍🔬 didn’t see wugs, or florps.\r\n\r\nCafés closed; mice ran.\r\n";

const folder = mkdtempSync(join(tmpdir(), "lemmascope-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function process(page, name, contents) {
  await drop(page, name, contents);
  await page.waitForSelector(`#job[aria-busy=false]:has(h3:has-text("${name}"))`);
}

async function open(t, options) {
  const { page, requests } = await visit(t, browser, options);
  await answered(page);
  return { page, requests };
}

const cli = (input, ...options) => run(["lemmatize", "--model", ENGLISH, ...options], input);
const saved = async (page, button) => (await download(page, button)).bytes.toString();

test("text and CoNLL-U, however saved, come out as from the command line", async (t) => {
  const { page, requests } = await open(t);
  const conllu = cli(TEXT);
  for (const [name, contents] of [
    ["plain.txt", TEXT],
    ["windows.TXT", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
    ["corpus.conllu.gz", gzipSync(conllu)],
  ]) {
    await process(page, name, contents);
    assert.equal(await saved(page, "Download CoNLL-U"), conllu);
  }
  await process(page, "again.txt", TEXT);
  const words = JSON.parse(await saved(page, "Download JSON")).flatMap(({ words }) => words);
  const pick = ({ form, lemma, upos, start, end }) => [form, lemma, upos, start, end];
  assert.deepEqual(words.map(pick), lemmatize(ENGLISH, TEXT).map(pick));
  assert.ok(requests.every((path) => /^[\w/.-]*$/.test(path) && !path.includes("wugs")));
});

for (const [locale, separator] of [
  ["en-GB", ","],
  ["de-DE", ";"],
]) {
  test(`CSV opens in a spreadsheet in ${locale}, with no formula`, async (t) => {
    const { page } = await open(t, { locale });
    await process(
      page,
      "sheet.tsv",
      "form\tlemma\tgloss\ncafés\t\t=1+1\n@SUM(A1)\t\ta,b\nmice\tMOUSE\t\n",
    );
    const { name, bytes } = await download(page, "Download CSV");
    assert.equal(name, "sheet.lemmas.csv");
    const rows = bytes
      .toString()
      .split("\n")
      .map((row) => row.replaceAll(separator, "|"));
    assert.match(rows[0], /^\ufeffform\|lemma\|gloss\|upos\|/);
    assert.match(rows[1], /^cafés\|café\|'=1\+1\|/);
    assert.match(rows[2], /^'@SUM\(A1\)\|'@SUM\(A1\)\|"a.b"\|/);
    assert.match(rows[3], /^mice\|MOUSE\|\|/);
  });
}

test("a bad file is refused with its line and cause", async (t) => {
  const { page } = await open(t);
  for (const [name, contents, message] of [
    ["old.txt", Buffer.from("fine\ncaf\xe9s", "latin1"), /old\.txt, line 2: .* save it as UTF-8/],
    ["short.conllu", "1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n2\tb\n", /short\.conllu, line 2: expected 10/],
    ["cut.txt.gz", gzipSync(TEXT).subarray(0, 30), /cut\.txt\.gz: /],
    ["empty.txt", " \n", /empty\.txt has no words/],
  ]) {
    await process(page, name, contents);
    assert.match(await page.innerText("#file-failure"), message);
  }
});

test("100,000 words show progress, leave the page usable, and can be cancelled", async (t) => {
  const { page } = await open(t);
  const text = Array.from(
    { length: 12_500 },
    (_, n) => `The ${n} wug${n}s saw old geese running.`,
  ).join(" ");
  await drop(page, "long.txt", text);
  await page.waitForSelector("#job progress[value]");
  const worker = page.workers().find((worker) => worker.url().includes("file-worker"));
  const closed = new Promise((resolve) => worker.once("close", resolve));
  await page.getByText("Cancel").click();
  await closed;
  assert.equal(await page.locator("#job").count(), 0);

  await drop(page, "long.txt", text);
  await page.waitForSelector("#job progress[value]");
  await goTo(page, "Explore");
  await enter(page, "Cats slept.");
  await goTo(page, "Files");
  await page.waitForSelector("#job[aria-busy=false]");
  const rows = (await saved(page, "Download CoNLL-U")).match(/^\d+\t/gm).length;
  assert.ok(rows >= 100_000);
  assert.ok((await page.innerText("#job")).includes(`${rows.toLocaleString("en")} words`));
});

test("a lemma is corrected in place, stays, and is an override for the command line", async (t) => {
  const { page } = await open(t);
  const correct = async (field, lemma) => {
    await page.fill(field, lemma);
    await page.press(field, "Enter");
  };
  await enter(page, TEXT);
  await select(page, "wugs");
  await correct("#detail .lemma", "=wuggle");
  await page.waitForSelector(".word:has(:checked) .lemma:text-is('=wuggle')");
  assert.match(await page.textContent(".word:has(:checked) .dissent"), /decoder: wug/);
  await page.waitForURL(/wugs/);
  await page.reload();
  await page.waitForSelector(".word .lemma:text-is('=wuggle')");

  await process(page, "text.txt", TEXT);
  await correct("#doubts tr:has(th:has-text('florps')) input", "florpus");
  await page.waitForSelector("#corrections :text('florpus')");
  await page.waitForSelector("#job[aria-busy=false]");
  const overrides = join(folder, "overrides.tsv");
  writeFileSync(overrides, await saved(page, "Download the overrides"));
  assert.match(readFileSync(overrides, "utf8"), /^form\tlemma\tupos\nwugs\t'=wuggle\t/);
  const corrected = cli(TEXT, "--overrides", overrides);
  assert.match(corrected, /\t=wuggle\t[^]*\tflorpus\t/);
  assert.equal(await saved(page, "Download CoNLL-U"), corrected);

  for (let left = 2; left > 0; left--) await page.getByText("Remove").first().click();
  await page.waitForSelector("#job[aria-busy=false]");
  assert.equal(await saved(page, "Download CoNLL-U"), cli(TEXT));
});

test("a dropped model takes over, and a damaged one is refused", async (t) => {
  const { page } = await open(t);
  const model = trainTinyModel(folder, "default");
  await enter(page, "The hens sailed");
  await drop(page, "cut.safetensors", readFileSync(model).subarray(0, 9000));
  assert.match(await page.locator("#failure:visible").textContent(), /incomplete/);
  await drop(page, "mine.safetensors", readFileSync(model));
  await page.waitForSelector("#failure", { state: "hidden" });
  await answered(page);
  await assertShows(page, lemmatize(model, "The hens sailed"));
});

test("a correction leaves other tags and words alone, and works in a table with its own tags", async (t) => {
  const { page } = await open(t);
  await enter(page, "The florping was loud. They were florping it.");
  await select(page, "florping");
  await page.fill("#detail .lemma", "x");
  await page.press("#detail .lemma", "Enter");
  await page.waitForSelector(".word .lemma:text-is('x')");
  const verb = page.locator(".word", { hasText: "florping" }).nth(1);
  assert.equal(await verb.locator(".upos").textContent(), "VERB");
  assert.notEqual(await verb.locator(".lemma").textContent(), "x");
  for (const key of ["y", "Backspace"]) await page.press("#detail .lemma", key);
  await select(page, "loud");
  assert.equal(await page.inputValue("#detail .lemma"), "loud");

  await process(page, "own.csv", "form,lemma,pos\nShe,she,pro\nsaw,,n\nit,it,pro\n");
  await page.fill("#doubts input", "sawn");
  await page.press("#doubts input", "Enter");
  await page.waitForSelector("#corrections :text('sawn')");
  await page.waitForSelector("#job[aria-busy=false]");
  assert.ok(
    await page.locator("#doubts input").evaluate((field) => field === document.activeElement),
  );
  assert.match(await saved(page, "Download CSV"), /^saw,sawn,n,/m);
});
