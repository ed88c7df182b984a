// From a word's heatmaps to the steps of its decoding, comparisons, and links to all of these.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { load } from "../../dist/api/index.js";
import { answered, download, enter, goTo, launch, select, visit } from "./site.js";

const TEXT = "The factories closed.";
const PLACE = { model: "en", text: TEXT, at: 4 };

const browser = await launch();
const english = await load("dist/models/en.safetensors");
after(() => browser.close());

const spelled = (page, word) => page.waitForSelector(`#spelled:text-is("${word}")`);

test("an example is analysed before any typing, with progress while the model loads", async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const before = (page) =>
    page.context().route("**/en.safetensors", (route) => held.then(() => route.continue()));
  const { page, requests } = await visit(t, browser, { before });
  await page.waitForSelector("#status progress");
  assert.notEqual(await page.inputValue("#text"), "");
  release();
  await page.waitForSelector("#steps");
  assert.ok(!requests.some((path) => /train_bg|train\.js|webgpu/.test(path)));
});

test("results follow each keystroke", async (t) => {
  const { page } = await visit(t, browser);
  await enter(page, "Two ");
  let typed = "";
  for (const letter of "wugs") {
    await page.keyboard.type(letter);
    await page.waitForSelector(`#detail .form:text-is("${(typed += letter)}")`);
  }
  assert.equal(await page.inputValue("#detail .lemma"), "wug");
  assert.equal(await page.locator(".guess:has(:checked) .unseen").count(), 1);
});

test("a pointer, a finger and the keys light a row, and its letter in every heatmap", async (t) => {
  const { page } = await visit(t, browser, { place: PLACE, hasTouch: true });
  const lit = () => page.locator(".heatmap svg > [data-column][data-lit]").allTextContents();
  const cell = (row, column) =>
    page.locator(`[data-row="${row}"] > [data-column="${column}"]`).first();
  await cell(6, 7).hover();
  assert.deepEqual(await lit(), ["i", "i", "i"]);
  assert.deepEqual(await page.locator(".margin [data-lit]").allTextContents(), ["y"]);
  assert.match(
    await page.textContent(".reading"),
    /To write y, the lemma decoder gave .+% .* to i/,
  );
  await cell(2, 3).tap();
  assert.deepEqual(await lit(), ["c", "c", "c"]);
  await page.locator(".heatmap").nth(1).focus();
  assert.deepEqual(await lit(), ["f", "f", "f"]);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  assert.match(await page.textContent(".reading"), /To write a, the auto-encoder gave .* to a/);
});

test("each heatmap is also a table, an SVG file and a PNG file", async (t) => {
  const { page } = await visit(t, browser, { place: PLACE });
  const { traces } = english.lemmatize(TEXT, { attention: true })[1];
  const svg = await download(page, "Save as SVG");
  assert.equal(svg.name, "attention-factories.svg");
  for (const trace of traces) assert.ok(svg.bytes.includes(english.heatmap(trace)));
  const png = (await download(page, "Save as PNG")).bytes;
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  assert.equal(png.readUInt32BE(16), 2 * /width="(\d+)"/.exec(svg.bytes)[1]);

  await page.getByText("Show as tables").click();
  assert.equal(await page.locator("table.attention").count(), 3);
  const { attention, probability } = traces[0].steps[6];
  assert.deepEqual(await page.locator("tbody tr").nth(6).locator("td").allTextContents(), [
    ...attention.map((weight) => (100 * weight).toFixed(0)),
    probability.toFixed(2),
  ]);
});

test("Persian runs from right to left, and Hindi's vowel signs have something to stand on", async (t) => {
  const { page } = await visit(t, browser, { place: { model: "fa" } });
  await page.waitForSelector("#steps");
  for (const row of [
    ".word",
    "figure:first-child svg > [data-column]",
    ".position",
    ".symbols button",
  ]) {
    const [first, second] = await Promise.all(
      [0, 1].map((n) => page.locator(row).nth(n).boundingBox()),
    );
    assert.ok(first.x > second.x, row);
  }
  await page.selectOption("#model", "hi");
  await enter(page, "किताबें");
  await page.waitForSelector(".position:has-text('◌ि')");
  assert.match(await page.textContent(".heatmap"), /◌ि/);
});

test("decoding is stepped through, and goes on from a forced symbol", async (t) => {
  const { page } = await visit(t, browser, { place: PLACE });
  await spelled(page, "factory");
  for (let step = 0; step < 6; step++) await page.getByText("Next", { exact: true }).click();
  const forms = ["The", "factories", "closed", "."];
  const stem = [..."factor"];
  const { candidates, copy } = english.decode(forms, 1, stem).nodes[stem.length].next;
  const symbols = await page.locator(".choice > :first-child").allTextContents();
  assert.deepEqual(
    symbols,
    candidates.map(({ symbol }) => symbol),
  );
  assert.match(
    await page.getAttribute(".gate .bars .copied", "style"),
    new RegExp(String(copy).slice(0, 5)),
  );
  assert.ok((await page.locator(".leaf").count()) > 1);

  const outcome = (symbol) => {
    const { nodes, best } = english.decode(forms, 1, [...stem, symbol]);
    return nodes[best].output;
  };
  await page.locator(".choice").nth(1).click();
  await spelled(page, outcome(symbols[1]));
  await page.fill("#force", "z");
  assert.match(outcome("z"), /^factorz/);
  await spelled(page, outcome("z"));
  await page.fill("#force", "猫");
  await page.waitForSelector(".verdict:has-text('It cannot write 猫')");
  await page.getByText("Stop forcing").click();
  await spelled(page, "factory");

  const branch = page.locator(".leaf:not(.best):has(bdi)").first();
  const other = await branch.locator("bdi").textContent();
  await branch.click();
  await spelled(page, other);
});

test("each word of a multiword token can be selected", async (t) => {
  const { page } = await visit(t, browser, { place: { model: "fr", text: "Le prix du pain" } });
  await answered(page);
  for (const form of ["de", "le", "pain"]) await select(page, form);
  assert.equal(await page.textContent(".word:has(:checked) .form"), "pain");
});

test("two contexts and two models stand side by side", async (t) => {
  const { page } = await visit(t, browser);
  const shows = async (...lemmas) => {
    for (const [side, lemma] of lemmas.entries()) {
      await page.locator(".side").nth(side).locator(`h3 .lemma:text-is("${lemma}")`).waitFor();
    }
  };
  await answered(page);
  await goTo(page, "Compare");
  await shows("see", "saw");
  await page.fill("#text2", "Three mice");
  await shows("see", "mouse");

  await page.getByLabel("Two models").click();
  await page.selectOption("#model2", "en-no-context");
  await page.fill("#text", "The cats");
  await shows("cat", "cat");
  await page.waitForSelector("#comparison[aria-busy=false]");
  assert.equal(await page.locator("#detail figure").count(), 3);
  assert.equal(await page.locator("#detail2 figure").count(), 1);
});

test("a link holds the language, the text, the selection and the step", async (t) => {
  const { page, requests } = await visit(t, browser);
  await answered(page);
  await page.selectOption("#model", "de");
  const text = "Die Kinder & 100% der Häuser + #1";
  await enter(page, text);
  await select(page, "Kinder");
  await page.locator(".symbols button").nth(2).click();
  await page.locator(".choice").nth(1).click();
  await page.waitForURL(/force=/);
  await page.waitForSelector("#steps[aria-busy=false]");
  const forced = await page.textContent("#spelled");

  await page.reload();
  await spelled(page, forced);
  assert.equal(await page.inputValue("#model"), "de");
  assert.equal(await page.inputValue("#text"), text);
  assert.match(await page.textContent("#looks h3"), /Step 3/);
  assert.ok(!requests.some((path) => path.includes("Kinder")));

  await goTo(page, "Files");
  await page.goBack();
  await spelled(page, forced);
});

test("markup in a link stays text, and a broken link says so", async (t) => {
  const markup = `<img src=x onerror="alert(1)"></style></textarea>`;
  const place = {
    view: "compare",
    model: markup,
    text: markup,
    text2: markup,
    lesson: markup,
    force: markup,
  };
  const { page } = await visit(t, browser, { place });
  await page.waitForSelector("#detail2 svg");
  assert.equal(await page.inputValue("#text2"), markup);
  assert.ok((await page.textContent("#notice")).includes(`no model “${markup}”`));
  await goTo(page, "Explore");
  await page.waitForSelector(".verdict:has-text('It cannot write <img')");
  assert.equal(await page.locator("main img").count(), 0);

  await page.evaluate(() => (location.hash = "at=-1"));
  await page.waitForSelector("#notice:has-text('This link cannot be read')");
  await page.evaluate(
    () => (location.hash = "text=Cats&at=99999&step=99999&page=99999&lesson=tour"),
  );
  await spelled(page, "cat");
});

test("presenter mode enlarges the type and hides the controls", async (t) => {
  const { page } = await visit(t, browser, { viewport: { width: 1920, height: 1080 } });
  const size = () =>
    page
      .locator(".word .form")
      .first()
      .evaluate((form) => parseFloat(getComputedStyle(form).fontSize));
  const usual = await size();
  await page.click("#present");
  await page.waitForURL(/present=true/);
  assert.ok((await size()) >= 1.4 * usual);
  for (const control of ["nav", "#model", "#examples", "footer"])
    assert.ok(await page.isHidden(control));
  await page.keyboard.press("Escape");
  assert.equal(await size(), usual);
});

test("typed text outlasts a change of model, and Back restores it after an example", async (t) => {
  const { page } = await visit(t, browser, { place: { view: "compare" } });
  await page.fill("#text2", "My own words");
  await page.selectOption("#model", "de");
  await page.waitForURL(/model=de/);
  assert.equal(await page.inputValue("#text2"), "My own words");
  await page.locator("#presets button").first().click();
  assert.notEqual(await page.inputValue("#text2"), "My own words");
  await page.goBack();
  await page.waitForSelector("#words2 .form:text-is('own')");
});
