// Serves the built site and drives it in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import sirv from "sirv";

/** A software GPU on a busy machine takes minutes. No test depends on how long anything takes. */
const PATIENCE = 600_000;

/** A name for this machine, under which a page is plain HTTP and not localhost. */
export const CLASSROOM = "classroom.test";

/** Starts Chromium. It has a WebGPU adapter, SwiftShader, only when asked. */
export function launch({ webgpu = false } = {}) {
  assert.ok(process.env.CHROMIUM, "set CHROMIUM to the path of the browser, as scripts/test does");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    `--host-resolver-rules=MAP ${CLASSROOM} 127.0.0.1`,
    "--no-proxy-server",
  ];
  if (webgpu) args.push("--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader");
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

/**
 * Serves `root` under `folder` and opens it, for the length of one test. `replaced` maps a path in
 * the site to the `{ status, type, body }` that is served in its place. `place` is the fragment's
 * fields, and `host` a name for the server that browsers do not trust as they do localhost.
 */
export async function visit(
  test,
  browser,
  {
    root = "dist",
    folder = "/",
    replaced = {},
    before,
    place,
    host = "127.0.0.1",
    ...context
  } = {},
) {
  const files = sirv(root, { dev: true, etag: true });
  const requests = [];
  const server = createServer((request, response) => {
    if (!request.url.startsWith(folder)) return response.writeHead(404).end();
    const path = request.url.slice(folder.length);
    requests.push(path);
    if (!replaced[path]) return files(Object.assign(request, { url: `/${path}` }), response);
    const { status = 200, type = "application/octet-stream", body } = replaced[path];
    response.writeHead(status, { "content-type": type, "cache-control": "max-age=3600" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://${host}:${server.address().port}${folder}`;

  const page = await browser.newPage({ serviceWorkers: "block", ...context });
  page.setDefaultTimeout(PATIENCE);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.context().on("request", (request) => {
    if (!request.url().startsWith(url) && !/^(blob|data):/.test(request.url()))
      errors.push(`left the site for ${request.url()}`);
  });
  test.after(async () => {
    await page.close();
    server.close();
    server.closeAllConnections();
    assert.deepEqual(errors, []);
  });
  await before?.(page);
  await page.goto(place ? `${url}#${new URLSearchParams(place)}` : url);
  return { page, requests, server };
}

/** Waits for the answer of a device, and fails at once if the page reports that none will come. */
export async function answered(page, device = "cpu") {
  const failures = `#failure:visible${device === "webgpu" ? ", #gpu-notice:visible" : ""}`;
  await page.waitForSelector(`#results[aria-busy=false][data-device=${device}], ${failures}`);
  assert.deepEqual(await page.locator(failures).allTextContents(), []);
}

/** Replaces the text, and waits for its analysis. */
export async function enter(page, text, device = "cpu") {
  await answered(page, device);
  await page.fill("#text", text);
  await answered(page, device);
}

/** Selects a word, and waits for its heatmaps. */
export async function select(page, form) {
  const name = page.getByText(form, { exact: true }).and(page.locator(".form"));
  await page.locator(".word", { has: name }).first().click();
  await page.locator("#detail").locator(name).waitFor();
}

/** Opens a tab. */
export function goTo(page, view) {
  return page.locator("nav").getByText(view).click();
}

/** Drops a file on the page. */
export async function drop(page, name, contents) {
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
      return transfer;
    },
    [name, Buffer.from(contents).toString("base64")],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** Presses a button, and returns the file that it saves. */
export async function download(page, button) {
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: button, exact: true }).first().click();
  const file = await saving;
  const path = await file.path();
  return { name: file.suggestedFilename(), path, bytes: readFileSync(path) };
}

/** Asserts that the word cards say what the command line says. */
export async function assertShows(page, words) {
  const cards = await page.locator(".word").evaluateAll((all) =>
    all.map((card) => ({
      form: card.querySelector(".form").textContent,
      lemma: card.querySelector(".lemma").textContent,
      upos: card.querySelector(".upos").textContent,
      known: !card.querySelector(".unseen"),
      confidence: Number(card.querySelector(".bar").style.getPropertyValue("--share")),
    })),
  );
  assertSameWords(cards, words, ["form", "lemma", "upos", "known"]);
}

/** The command line rounds confidence to four places, and devices agree to as many. */
export function assertSameWords(actual, expected, fields) {
  const pick = (word) => fields.map((field) => word[field]);
  assert.ok(expected.length > 0);
  assert.deepEqual(actual.map(pick), expected.map(pick));
  actual.forEach(({ form, confidence }, index) => {
    const other = expected[index].confidence;
    assert.ok(Math.abs(confidence - other) <= 1.5e-4, `${form}: ${confidence} against ${other}`);
  });
}
