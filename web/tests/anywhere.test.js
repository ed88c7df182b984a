// Offline, on a phone, in the dark, by keyboard, and on a classroom's network.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { answered, assertShows, CLASSROOM, drop, enter, goTo, launch, visit } from "./site.js";
import { lemmatize } from "./trainer.js";

const ENGLISH = "dist/models/en.safetensors";
const TEXT = "The wolves were running.";

const browser = await launch();
after(() => browser.close());

async function untilTrue(page, check) {
  while (!(await page.evaluate(check))) await page.waitForTimeout(100);
}

const isKept = async () =>
  navigator.serviceWorker.controller && (await caches.match("models/en.safetensors"))?.ok;

test("after one visit it works offline, and then takes up a new deployment", async (t) => {
  const root = mkdtempSync(join(tmpdir(), "lemmascope-"));
  t.after(() => rmSync(root, { recursive: true }));
  cpSync("dist", root, { recursive: true });
  const { page, server, requests } = await visit(t, browser, {
    root,
    folder: "/course/",
    serviceWorkers: "allow",
  });
  const { port } = server.address();
  const disconnect = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  await answered(page);
  await untilTrue(page, isKept);
  assert.ok(!requests.some((path) => /lemmascope-train|webgpu|hr\.safetensors/.test(path)));

  await disconnect();
  await page.reload();
  await enter(page, TEXT);
  await assertShows(page, lemmatize(ENGLISH, TEXT));
  await drop(page, "text.txt", TEXT);
  await page.waitForSelector("#job :text('5 words')");
  await goTo(page, "Explore");
  await page.selectOption("#model", "hr");
  assert.match(await page.locator("#failure:visible").textContent(), /hr\.safetensors/);
  await page.selectOption("#model", "en");
  await page.waitForURL(/model=en/);

  const [old] = await page.evaluate(async () =>
    (await caches.keys()).filter((name) => name.includes("code")),
  );
  appendFileSync(join(root, "styles/page.css"), "h1 { order: 7; }");
  execFileSync(process.execPath, ["scripts/lib/service-worker.js", root]);
  server.listen(port, "127.0.0.1");
  const isNew = async () => {
    await page.reload();
    await answered(page);
    assert.equal(await page.locator("h1").evaluate((title) => getComputedStyle(title).order), "7");
  };
  await isNew();
  await untilTrue(page, `caches.has(${JSON.stringify(old)}).then((has) => !has)`);
  await disconnect();
  await isNew();
});

test("a web page in a model's place is not kept for use offline", async (t) => {
  const replaced = { "models/hr.safetensors": { type: "text/html", body: "<!doctype html>" } };
  const { page } = await visit(t, browser, { replaced, serviceWorkers: "allow" });
  await untilTrue(page, isKept);
  await page.selectOption("#model", "hr");
  assert.match(await page.locator("#failure:visible").textContent(), /a web page/);
  assert.equal(await page.evaluate(() => caches.match("models/hr.safetensors")), undefined);
});

test("over plain HTTP, the CPU answers, lemmatizes files and trains", async (t) => {
  const { page } = await visit(t, browser, { host: CLASSROOM });
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await enter(page, TEXT);
  await assertShows(page, lemmatize(ENGLISH, TEXT));
  assert.match(await page.textContent("#device-note"), /needs HTTPS/);
  await drop(page, "text.txt", TEXT);
  await page.waitForSelector("#job :text('5 words')");
  await goTo(page, "Train");
  await page.click("#start");
  await page.waitForSelector(".loss:not(:empty)");
});

test("the keyboard alone gets from the text to a forced symbol, and to another tab", async (t) => {
  const { page } = await visit(t, browser);
  const tabTo = async (selector) => {
    await page.waitForSelector(selector);
    for (
      let presses = 0;
      !(await page.locator(selector).evaluateAll((all) => all.includes(document.activeElement)));
      presses++
    ) {
      assert.ok(presses < 80, `Tab never reaches ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("#text");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("Cats slept");
  await answered(page);
  await tabTo(".word input");
  await page.keyboard.press("ArrowLeft");
  await page.waitForSelector("#spelled:text-is('cat')");
  await tabTo("#force");
  await page.keyboard.type("b");
  await page.waitForSelector("#spelled:text-matches('^b')");
  await tabTo("nav button:has-text('Lessons')");
  await page.keyboard.press("Enter");
  await tabTo(".lessons button");
  await page.keyboard.press("Enter");
  await tabTo("#guide .primary");
  await page.keyboard.press("Enter");
  await page.waitForSelector("#guide :text('2 of')");
});

for (const [colorScheme, width] of [
  ["light", 360],
  ["dark", 1280],
]) {
  test(`every view fits ${width} px, and has no serious axe finding, in the ${colorScheme}`, async (t) => {
    const { page } = await visit(t, browser, {
      colorScheme,
      viewport: { width, height: 740 },
      reducedMotion: "reduce",
    });
    await page.evaluate(axe.source);
    const check = async (view, selector) => {
      await page.waitForSelector(selector);
      await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
      const { violations } = await page.evaluate(() => window.axe.run());
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${view}: ${id} ${html}`)),
        [],
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, view);
    };
    await check("Explore", "#steps");
    await page.getByText("Show as tables").click();
    await check("tables", "table.attention");
    await goTo(page, "Compare");
    await check("two contexts", "#detail2 svg");
    await page.getByLabel("Two models").click();
    await check("two models", "#detail2 svg");
    await goTo(page, "Lessons");
    await check("Lessons", ".lessons");
    await page.locator(".lessons button").nth(2).click();
    await check("a lesson", "#guide");
    await page.getByText("Close").click();
    await drop(page, "sample.txt", readFileSync("README.md"));
    await check("Files", "#doubts");
    await goTo(page, "Train");
    await page.click("#start");
    await page.waitForSelector(".loss:not(:empty)");
    await page.click("#start");
    await check("Train", "#runs button");
  });
}
