// The page on the CPU, with the shipped models.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { answered, assertShows, enter, launch, select, visit } from "./site.js";
import { lemmatize, run, trainTinyModel } from "./trainer.js";

const ENGLISH = "dist/models/en.safetensors";
const TEXT = "The children saw two wugs. They weren’t florping near Þórsmörk 👩‍🔬!";
const { models } = JSON.parse(readFileSync("dist/models/manifest.json", "utf8"));

const browser = await launch();
after(() => browser.close());

for (const { file, name } of models.filter(({ file }) => /^en(-thesis)?\./.test(file))) {
  test(`${name}: the page gives the command line's predictions, and three heatmaps`, async (t) => {
    const { page } = await visit(t, browser);
    await answered(page);
    await page.selectOption("#model", { label: name });
    await enter(page, TEXT);
    await assertShows(page, lemmatize(`dist/models/${file}`, TEXT));
    assert.match(await page.textContent("#status"), /on the CPU/);

    await select(page, "wugs");
    const spelling = await page.textContent(".word:has(:checked) .autoencoding");
    const tag = await page.textContent(".word:has(:checked) .upos");
    const titles = await page.locator("#detail svg > title").allTextContents();
    assert.match(titles[0], /Lemma decoder: ./);
    assert.deepEqual(titles.slice(1), [
      `Attention heatmap. Auto-encoder: ${spelling}`,
      `Attention heatmap. Part of speech: ${tag}`,
    ]);
    assert.match(await page.textContent("#credit"), /EWT|English Web Treebank/);
    assert.match(await page.textContent("#licence"), /CC.BY/);
  });
}

test("another language opens with its own example", async (t) => {
  const { page } = await visit(t, browser);
  await answered(page);
  const { file, examples } = models.find(({ language }) => language === "fa");
  await page.selectOption("#model", "fa");
  await answered(page);
  await assertShows(page, lemmatize(`dist/models/${file}`, examples[0].text));
});

test("a site opens with the model that was exported to it", async (t) => {
  const root = mkdtempSync(join(tmpdir(), "lemmascope-"));
  t.after(() => rmSync(root, { recursive: true }));
  cpSync("dist", root, { recursive: true });
  const text = "The hens walked";
  run(["export", trainTinyModel(root, "default"), "--site", root, "--example", text]);
  const { page } = await visit(t, browser, { root, folder: "/mine/" });
  await answered(page);
  await assertShows(page, lemmatize(join(root, "models/default.safetensors"), text));
});

test("the page says when the lexicon answered in the decoder's place", async (t) => {
  const { page } = await visit(t, browser);
  await enter(page, TEXT);
  const words = lemmatize(ENGLISH, TEXT);
  const formFrom = (origin) => words.find((word) => word.origin === origin).form;
  await select(page, formFrom("lexicon"));
  assert.match(await page.textContent(".caveat"), /lexicon answered.*decoder’s own spelling/);
  assert.equal(await page.textContent(".word:has(:checked) .source"), "lexicon");
  await select(page, formFrom("decoder"));
  assert.equal(await page.locator(".caveat").count(), 0);
});

test("the keyboard selects words", async (t) => {
  const { page } = await visit(t, browser);
  await enter(page, "Cats sleep. Dogs bark.");
  await select(page, "sleep");
  await page.locator("#examples button").last().focus();
  for (const key of ["Tab", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await page.textContent(".word:has(:checked) .form"), "Dogs");
  await page.waitForSelector("#detail .form:text-is('Dogs')");
});

test("only the latest text is shown, through edits that repeat and remove sentences", async (t) => {
  const { page } = await visit(t, browser);
  await enter(page, "Cats slept. Dogs barked. Cats slept.");
  await page.fill("#text", Array.from({ length: 500 }, (_, n) => `They saw ${n} geese.`).join(" "));
  for (const text of [
    "Dogs barked. Cats slept. Dogs barked.",
    "Mice ran. Dogs barked. Cats slept.",
  ]) {
    await page.fill("#text", text);
    await answered(page);
    await assertShows(page, lemmatize(ENGLISH, text));
  }
  await enter(page, " \n");
  assert.equal(await page.locator(".word, figure").count(), 0);
});

test("a text past the limit is refused and kept", async (t) => {
  const { page } = await visit(t, browser);
  const text = "cats ".repeat(4001);
  await enter(page, text);
  assert.match(await page.innerText(".too-long"), /20,005 characters.*20,000/);
  assert.equal(await page.inputValue("#text"), text);
  await enter(page, "cats");
  assert.ok(await page.isHidden(".too-long"));
});

test("markup in the text stays text", async (t) => {
  const { page } = await visit(t, browser);
  const text = `<img src=x onerror="alert(1)"> </svg> &amp; ]]> \u0001 \uffff שלום`;
  await enter(page, text);
  const words = lemmatize(ENGLISH, text);
  await assertShows(page, words);
  for (const [index, { form }] of words.entries()) {
    await page.locator(".word").nth(index).click();
    await page.waitForFunction(
      (form) => document.querySelector("h3 .form").textContent === form,
      form,
    );
    assert.equal(await page.locator(".heatmap > svg").count(), 3);
    assert.equal(await page.locator("#results :is(img, parsererror)").count(), 0);
  }
});

test("the site works in a subfolder, on a phone, without navigator.gpu", async (t) => {
  const { page, requests } = await visit(t, browser, {
    folder: "/course/week3/",
    viewport: { width: 360, height: 740 },
    before: (page) => page.addInitScript(() => delete Navigator.prototype.gpu),
  });
  await enter(page, TEXT);
  await assertShows(page, lemmatize(ENGLISH, TEXT));
  await select(page, "florping");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.ok(await page.isDisabled("#webgpu"));
  assert.ok(!requests.some((path) => path.includes("webgpu")));
});

for (const [fault, answer, message] of [
  ["missing", { status: 404 }, /answered 404/],
  ["a web page", { type: "text/html", body: "<!doctype html>" }, /a web page/],
  ["cut short", { body: readFileSync(ENGLISH).subarray(0, 100_000) }, /incomplete/],
]) {
  test(`a model that is ${fault} is reported, and loads once it is put right`, async (t) => {
    const replaced = { "models/en.safetensors": answer };
    const { page } = await visit(t, browser, { replaced });
    const failure = await page.locator("#failure:visible").textContent();
    assert.match(failure, /en\.safetensors/);
    assert.match(failure, message);
    delete replaced["models/en.safetensors"];
    await page.reload();
    await enter(page, TEXT);
    await assertShows(page, lemmatize(ENGLISH, TEXT));
  });
}
