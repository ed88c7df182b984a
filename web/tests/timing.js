// Times the built site on the CPU, and asserts nothing: npm run timing -- TEXT_FILE

import { readFileSync } from "node:fs";
import { test } from "node:test";
import { answered, enter, launch, visit } from "./site.js";

const RUNS = 5;
const SHORT = "The children saw two geese hobbling through the fallen leaves.";
const LONG = readFileSync(process.argv[2], "utf8").slice(0, 19_900);

/** Runs in the page. */
async function timeInterface([file, text]) {
  const { load } = await import("/api/index.js");
  window.timed ??= await load(`models/${file}`);
  const started = performance.now();
  return { words: window.timed.lemmatize(text).length, ms: performance.now() - started };
}

/** Runs in the page: edits the text, and waits until the answer is drawn. */
async function timePage(text) {
  const box = document.querySelector("#text");
  const started = performance.now();
  box.value = text;
  box.dispatchEvent(new Event("input"));
  let [frame, longestFrame, first] = [started, 0, undefined];
  const status = () => document.querySelector("#status").textContent;
  const oldStatus = status();
  do {
    await new Promise(requestAnimationFrame);
    longestFrame = Math.max(longestFrame, performance.now() - frame);
    frame = performance.now();
    if (status() !== oldStatus) first ??= frame - started;
  } while (document.querySelector("#results").ariaBusy === "true");
  const words = document.querySelectorAll(".word").length;
  return { words, ms: frame - started, first: first ?? frame - started, longestFrame };
}

async function median(run, runs = RUNS) {
  const times = [];
  while (times.length < runs) times.push(await run(times.length));
  const middle = times.sort((one, other) => one.ms - other.ms)[runs >> 1];
  return Object.fromEntries(Object.entries(middle).map(([key, value]) => [key, Math.round(value)]));
}

for (const { file } of JSON.parse(readFileSync("dist/models/manifest.json", "utf8")).models) {
  test(file, async (t) => {
    const browser = await launch();
    const { page } = await visit(t, browser);
    t.after(() => browser.close());
    await answered(page);
    await page.selectOption("#model", file);
    const afresh = (text) => enter(page, "").then(() => page.evaluate(timePage, text));
    console.table({
      "lemmatize, short": await median(() => page.evaluate(timeInterface, [file, SHORT])),
      "lemmatize, long": await median(() => page.evaluate(timeInterface, [file, LONG]), 1),
      "page, short": await median(() => afresh(SHORT)),
      "page, long": await median(() => afresh(LONG), 1),
      "page, edit of long": await median((run) => page.evaluate(timePage, `${LONG} ${run}`)),
    });
  });
}
