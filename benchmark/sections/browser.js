// The WebAssembly builds: the interface in Node and in Chromium, the page, and WebGPU in software.

import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { timeCalls } from "../calls.js";
import { NAMES } from "../contenders.js";
import { median, output, rate, takeTurns } from "../measure.js";
import { distinctWords, FORM, linesOf, sentencesOf } from "../texts.js";

/** @import { AddressInfo } from "node:net" */
/** @import { Page } from "playwright-core" */
/** @import { Job } from "../calls.js" */
/** @import { Contenders } from "../contenders.js" */
/** @import { Figures } from "../measure.js" */
/** @import { Report } from "../report.js" */

const SENTENCE_WORDS = 20;
const SENTENCES = 5;
/** Just under the page's limit, to leave room for an edit. */
const LONG_TEXT = 19_900;

/** @param {Contenders} contenders */
function typicalSentences(contenders) {
  const conllu = contenders.ewt("test");
  const rows = sentencesOf(conllu);
  return linesOf(conllu).filter((_, index) => rows[index].length === SENTENCE_WORDS);
}

/**
 * Opens one of the site's files in a browser of its own.
 * @param {string} folder
 * @param {string} file
 * @param {(page: Page, site: string) => Promise<Figures>} visit
 */
async function inChromium(folder, file, visit) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"],
  });
  const server = createServer(sirv(folder, { dev: true }));
  try {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const site = `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}/`;
    const page = await browser.newPage();
    await page.goto(site + file);
    return await visit(page, site);
  } finally {
    await browser.close();
    server.close();
  }
}

/**
 * @param {Contenders} contenders
 * @param {Report} report
 */
export async function wasm(contenders, report) {
  const folder = contenders.options.site;
  const conllu = contenders.ewt("test");
  const [text, rows] = [contenders.text("ewt-test", conllu), sentencesOf(conllu)];
  const job = { sentences: rows.map((sentence) => sentence.map((row) => row[FORM])) };
  const inNode = (/** @type {Job} */ job) => () => {
    const file = contenders.file("job.json", JSON.stringify(job));
    return JSON.parse(
      output([process.execPath, join(import.meta.dirname, "../calls.js"), folder, file]),
    );
  };
  const { node, browser, udpipe, raw, alone } = await takeTurns(report.runs, {
    node: inNode(job),
    browser: () =>
      inChromium(folder, "models/manifest.json", (page, site) =>
        page.evaluate(timeCalls, { site, job }),
      ),
    udpipe: () => contenders.peer("udpipe", "en", text),
    raw: inNode({ texts: [linesOf(conllu).join(" ")] }),
    alone: inNode({ texts: distinctWords(rows, 2000).map(([row]) => row[FORM]) }),
  });
  for (const [name, { words, wall }] of Object.entries({ Chromium: browser, Node: node })) {
    report.compare({
      work: `WebAssembly in ${name}, EWT test`,
      unit: "words/s",
      ours: words / wall,
      beside: `native ${NAMES.udpipe}`,
      theirs: rate(udpipe),
      floor: 1,
    });
  }
  report.time("JavaScript: `load` in Chromium", { wall: browser.load });
  report.time("JavaScript: `load` in Node", { wall: node.load });
  report.time("JavaScript: `lemmatize` on raw text, in Node", raw);
  report.time("JavaScript: `lemmatize` on one distinct word a call, in Node", alone);
}

/**
 * Runs in the page: replaces the text, and waits until the words and new heatmaps are drawn.
 * @param {string} text
 * @returns {Promise<number>} Seconds.
 */
async function timeEdit(text) {
  const box = /** @type {HTMLTextAreaElement} */ (document.querySelector("#text"));
  // The tagger's has the neighbours in it, so it is new even where the selected word is the same.
  const heatmap = () => document.querySelector("#detail figure:last-child svg");
  const isBusy = () => document.querySelector("#results")?.ariaBusy === "true";
  const [old, started] = [heatmap(), performance.now()];
  box.value = text;
  box.dispatchEvent(new Event("input"));
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - started > 60_000) throw new Error("the page drew no heatmap");
  } while (isBusy() || !heatmap() || heatmap() === old);
  // The callback comes before the frame is laid out and painted, and a timer after.
  await new Promise((resolve) => setTimeout(resolve));
  return (performance.now() - started) / 1000;
}

/**
 * @param {Contenders} contenders
 * @param {Report} report
 */
export async function page(contenders, report) {
  const sentences = typicalSentences(contenders);
  const long = linesOf(contenders.ewt("dev")).join(" ").slice(0, LONG_TEXT);
  const visit = async (/** @type {Page} */ page) => {
    await page.waitForSelector("#detail svg");
    const times = [];
    for (const text of sentences.slice(0, SENTENCES))
      times.push(await page.evaluate(timeEdit, text));
    return {
      sentence: median(times),
      long: await page.evaluate(timeEdit, long),
      edit: await page.evaluate(timeEdit, `${long} wugs`),
    };
  };
  const { times } = await takeTurns(report.runs, {
    times: () => inChromium(contenders.options.site, "", visit),
  });
  report.compare({
    work: `The page, a ${SENTENCE_WORDS}-word sentence with its heatmaps`,
    unit: "ms",
    ours: times.sentence * 1000,
    beside: "what feels instant",
    theirs: 50,
  });
  report.time(`The page: a text of ${LONG_TEXT.toLocaleString("en")} characters`, {
    wall: times.long,
  });
  report.time("The page: an edit of that text", { wall: times.edit });
}

/**
 * Runs in the page: times a sentence on WebGPU, the second time, when nothing is left to compile.
 * @param {{ site: string, text: string, isFused: boolean }} job
 * @returns {Promise<Figures>}
 */
async function timeWebGpu({ site, text, isFused }) {
  /** @type {typeof import("../../web/api/index.js")} */
  const { load } = await import(`${site}api/index.js`);
  /** @type {typeof import("../../web/api/files.js")} */
  const { loadBundle } = await import(`${site}api/files.js`);
  (await loadBundle("webgpu")).Gpu.useFusedKernels(isFused);
  const opened = performance.now();
  const model = await load(`${site}models/en.safetensors`, { device: "webgpu" });
  await model.analyze(text);
  const started = performance.now();
  await model.analyze(text);
  return { first: (started - opened) / 1000, wall: (performance.now() - started) / 1000 };
}

/**
 * @param {Contenders} contenders
 * @param {Report} report
 */
export async function webgpu(contenders, report) {
  const [text] = typicalSentences(contenders);
  const run = (/** @type {boolean} */ isFused) => () =>
    inChromium(contenders.options.site, "models/manifest.json", (page, site) =>
      page.evaluate(timeWebGpu, { site, text, isFused }),
    );
  const { fused, composed } = await takeTurns(report.runs, {
    fused: run(true),
    composed: run(false),
  });
  report.compare({
    work: `WebGPU on SwiftShader, a ${SENTENCE_WORDS}-word sentence`,
    unit: "s",
    ours: fused.wall,
    beside: "the composed forms",
    theirs: composed.wall,
    floor: 5,
  });
  report.time("WebGPU on SwiftShader: `load` and the first sentence", { wall: fused.first });
  report.time("The same with the composed forms", { wall: composed.first });
}
