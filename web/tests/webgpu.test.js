// The page on WebGPU, through SwiftShader, and what it does when the GPU fails.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { answered, assertSameWords, assertShows, launch, select, visit } from "./site.js";
import { lemmatize, trainTinyModel } from "./trainer.js";

const TEXT = "The pigs jumped";
const EMPTY_PAGE = { type: "text/html", body: "<!doctype html>" };

const folder = mkdtempSync(join(tmpdir(), "lemmascope-"));
const models = {
  default: trainTinyModel(folder, "default"),
  thesis: trainTinyModel(folder, "thesis"),
};
const browser = await launch({ webgpu: true });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Opens the page with a tiny model. `fault` runs in each worker, where it can break WebGPU.
 * Whatever a worker times seems to take `tick` milliseconds.
 */
function open(t, { preset = "default", fault = () => {}, tick = 1, replaced, before } = {}) {
  const entry = {
    file: "tiny",
    name: "Tiny",
    description: "",
    examples: [{ text: TEXT, word: "The" }],
  };
  const clock = `let now = 0; performance.now = () => (now += ${tick});`;
  const worker = `{ ${clock} (${fault})(); }\n${readFileSync("dist/page/worker.js")}`;
  return visit(t, browser, {
    before,
    replaced: {
      "models/manifest.json": { body: JSON.stringify({ models: [entry] }) },
      "models/tiny": { body: readFileSync(models[preset]) },
      "page/worker.js": { type: "text/javascript", body: worker },
      ...replaced,
    },
  });
}

function poseAsHardware() {
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
}

/** A GPU that runs nothing leaves its buffers full of zeros, and reports no error. */
function returnZeros() {
  GPUQueue.prototype.submit = () => {};
}

async function assertCpuTookOver(page, text) {
  assert.match(await page.locator("#gpu-notice:visible").textContent(), /the CPU has taken over/);
  await answered(page, "cpu");
  assert.ok(await page.isChecked("#cpu"));
  assert.equal(await page.inputValue("#text"), text);
  await assertShows(page, lemmatize(models.default, text));
}

for (const [preset, model] of Object.entries(models)) {
  test(`${preset} preset: WebGPU gives the command line's predictions once it is chosen`, async (t) => {
    const { page, requests } = await open(t, { preset });
    await answered(page, "cpu");
    await page.waitForSelector("#webgpu:enabled");
    assert.ok(await page.isChecked("#cpu"), "a software adapter is never the automatic choice");
    assert.ok(!requests.some((path) => path.includes("webgpu")));
    await select(page, "pigs");
    const attentionOnCpu = await page.locator("#detail desc").allTextContents();

    await page.check("#webgpu");
    await answered(page, "webgpu");
    assert.match(await page.textContent("#status"), /on WebGPU/);
    await assertShows(page, lemmatize(model, TEXT));
    await select(page, "The");
    await select(page, "pigs");
    assert.deepEqual(await page.locator("#detail desc").allTextContents(), attentionOnCpu);

    await page.check("#cpu");
    await answered(page, "cpu");
  });
}

test("the English model gives the CPU's answers through WebGPU", async (t) => {
  const text = "The children saw two wugs florpifying the snarbiest Blickets near Þórsmörk.";
  const { page } = await visit(t, browser, { replaced: { "": EMPTY_PAGE } });
  const words = await page.evaluate(async (text) => {
    const { load } = await import("/api/index.js");
    return (await load("models/en.safetensors", { device: "webgpu" })).analyze(text);
  }, text);
  const fields = ["form", "lemma", "upos", "feats", "origin"];
  assertSameWords(words, lemmatize("dist/models/en.safetensors", text), fields);
});

test("the WebGPU bundle is at most 3.5 MB gzipped", () => {
  const files = [".js", "_bg.wasm"].map((end) => readFileSync(`dist/wasm/lemmascope-webgpu${end}`));
  const { length } = gzipSync(Buffer.concat(files));
  assert.ok(length <= 3.5e6, `${length} bytes`);
});

test("a slow hardware adapter is tried after the first result, and taken only if asked", async (t) => {
  let wordsShown;
  const { page } = await open(t, {
    tick: 250,
    before: async (page) => {
      await page.addInitScript(poseAsHardware);
      await page.context().route("**/lemmascope-webgpu.js", async (route) => {
        wordsShown ??= await page.locator(".word").count();
        await route.continue();
      });
    },
  });
  await page.waitForSelector("#device-note:has-text('so the CPU answers')");
  assert.equal(wordsShown, 3);
  await answered(page, "cpu");
  assert.ok(await page.isChecked("#cpu"));
  await page.check("#webgpu");
  await answered(page, "webgpu");
});

test("a fast hardware adapter is taken unasked, and the CPU takes over when it is lost", async (t) => {
  const { page } = await open(t, {
    before: (page) => page.addInitScript(poseAsHardware),
    // The device is lost at the first submission after the word "owls" has reached the worker.
    fault: () => {
      const { requestDevice } = GPUAdapter.prototype;
      const { submit } = GPUQueue.prototype;
      let device, isDoomed;
      addEventListener("message", ({ data }) => (isDoomed = JSON.stringify(data).includes("owls")));
      GPUAdapter.prototype.requestDevice = async function (descriptor) {
        return (device = await requestDevice.call(this, descriptor));
      };
      GPUQueue.prototype.submit = function (commands) {
        submit.call(this, commands);
        if (isDoomed) device.destroy();
      };
    },
  });
  await answered(page, "webgpu");
  assert.ok(await page.isChecked("#webgpu"));
  await page.fill("#text", "The owls sailed");
  await assertCpuTookOver(page, "The owls sailed");
});

test("a GPU that returns zeros is not believed", async (t) => {
  const { page } = await open(t, { fault: returnZeros });
  await page.click("#webgpu");
  await assertCpuTookOver(page, TEXT);
});

test("the CPU takes over when the WebGPU bundle is missing", async (t) => {
  const { page } = await open(t, {
    replaced: { "wasm/lemmascope-webgpu_bg.wasm": { status: 404 } },
  });
  await page.click("#webgpu");
  await assertCpuTookOver(page, TEXT);
});

test("the interface's auto device leaves a GPU that starts to return zeros", async (t) => {
  const { page } = await open(t, { replaced: { "": EMPTY_PAGE } });
  await page.evaluate(poseAsHardware);
  const device = await page.evaluate(async () => {
    const { load } = await import("/api/index.js");
    window.model = await load("models/tiny", { device: "auto" });
    return window.model.device;
  });
  assert.equal(device, "webgpu");
  await page.evaluate(returnZeros);
  const words = await page.evaluate((text) => window.model.analyze(text), TEXT);
  assertSameWords(words, lemmatize(models.default, TEXT), ["form", "lemma", "upos"]);
  assert.equal(await page.evaluate(() => window.model.device), "cpu");
});
