// Training in the page.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { load } from "../../dist/api/index.js";
import { answered, assertShows, download, drop, enter, launch, visit } from "./site.js";
import { lemmatize } from "./trainer.js";

const browser = await launch();
after(() => browser.close());

const open = (t) => visit(t, browser, { place: { view: "train" } });
const finished = (page, runs = 1) =>
  page
    .locator("#runs :text('Explore it')")
    .nth(runs - 1)
    .waitFor();

/** The mean, over the watched heatmap's rows, of the strongest attention. */
async function sharpness(page) {
  const peaks = [...(await page.textContent(".film desc")).matchAll(/\((\d+)%\)/g)];
  return peaks.reduce((sum, [, percent]) => sum + Number(percent), 0) / peaks.length;
}

test("one click trains on the sample: the loss falls, the heatmap sharpens and the model works", async (t) => {
  const { page, requests } = await open(t);
  await page.waitForSelector("#about");
  assert.ok(!requests.some((path) => path.includes("lemmascope-train")));
  await page.click("#start");
  await finished(page);
  const points = (await page.getAttribute(".chart polyline", "points")).split(" ");
  const [first, last] = [points[0], points.at(-1)].map((point) => Number(point.split(",")[1]));
  assert.ok(last > first + 50, "the line of the loss goes down the chart");
  assert.ok(parseFloat(await page.textContent(".accuracy")) > 85);
  const trained = await sharpness(page);
  await page.fill("#moment", "0");
  // Untrained attention is not flat: the location prior starts it on a blurred diagonal.
  assert.ok(trained > 90 && trained - (await sharpness(page)) > 30);

  const { path } = await download(page, "Download");
  await page.getByText("Explore it").click();
  await answered(page);
  const text = "The painters climbed the ladders.";
  await enter(page, text);
  const words = lemmatize(path, text);
  await assertShows(page, words);
  assert.equal(words.map(({ lemma }) => lemma).join(" "), "the painter climb the ladder .");
});

test("a run stops at any time with a model of the chosen tasks, and the next one joins its chart", async (t) => {
  const { page } = await open(t);
  for (const [runs, task, tasks] of [
    [1, "Auto-encoding", ["lemma", "pos"]],
    [2, "Part of speech", ["lemma"]],
  ]) {
    await page.getByLabel(task, { exact: true }).uncheck();
    await page.click("#start");
    await page.waitForSelector("#runs tr:first-child:has(progress) .loss:not(:empty)");
    await page.getByText("Stop", { exact: true }).click();
    await finished(page, runs);
    assert.notEqual(await page.textContent(".done"), "100%");
    const { path } = await download(page, "Download");
    assert.deepEqual((await load(path)).info.tasks, tasks);
    assert.equal(await page.locator(".chart").first().locator("polyline").count(), runs);
  }
});

test("it trains on a pasted table and on dropped CoNLL-U, and names a bad line", async (t) => {
  const { page } = await open(t);
  const stems = ["talo", "kala", "auto", "koira", "kissa", "juna", "laiva", "sauna"];
  await page.getByLabel("Paste a table").click();
  await page.fill("#pasted", `Word;Lemma\n${stems.map((stem) => `${stem}ssa;${stem}\n`).join("")}`);
  await page.getByLabel("Word to watch").fill("<b>ssa");
  await page.click("#start");
  await finished(page);
  assert.equal(await page.locator(".film b").count(), 0);
  assert.equal(lemmatize((await download(page, "Download")).path, "koirassa")[0].lemma, "koira");

  const row = (stem) => `1\t${stem}lla\t${stem}\tNOUN\t_\t_\t_\t_\t_\t_\n\n`;
  await drop(page, "bad.conllu", `${row("talo")}1\tkala\n`);
  await page.click("#start");
  assert.match(
    await page.locator("#training-failure:visible").textContent(),
    /bad\.conllu, line 3/,
  );
  await drop(page, "good.conllu", stems.map(row).join(""));
  await page.click("#start");
  await finished(page, 2);
  assert.equal(lemmatize((await download(page, "Download")).path, "junalla")[0].lemma, "juna");
});
