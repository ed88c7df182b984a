// What the lessons say is true of the shipped models. Each page lists its claims under `claims`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { goTo, launch, visit } from "./site.js";

const read = (path) => JSON.parse(readFileSync(`dist/${path}`, "utf8"));
const { lessons, comparisons } = read("lessons/lessons.json");
const { models } = read("models/manifest.json");

const browser = await launch();
after(() => browser.close());

/** What the page shows, in the terms of a claim. */
function observe() {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const text = (selector, root = document) => root.querySelector(selector)?.textContent;
  const share = (part) => Number(part?.style.getPropertyValue("--share"));
  const words = (list) =>
    all(`${list} .word`).flatMap((card) => {
      const form = text(".form", card);
      return [
        `${form} → ${text(".lemma", card)}`,
        `${form} is ${text(".upos", card)}`,
        `${form} is ${card.querySelector(".unseen") ? "a guess" : "known"}`,
        `${form} is from the ${text(".source", card)}`,
        `${form} has ${text(".dissent", card)}`,
      ];
    });
  const strongest = all(".position").sort((one, other) => share(other) - share(one))[0];
  const tagger = /attends most to (\S+)/.exec(all("#detail desc").at(-1)?.textContent);
  return [
    ...words("#words"),
    ...words("#words2").map((claim) => `right: ${claim}`),
    `${all("#detail figure").length} heatmaps`,
    `right: ${all("#detail2 figure").length} heatmaps`,
    `the tagger looks at ${tagger?.[1]}`,
    `it looks at ${strongest?.querySelector(".letter, .marker").textContent}`,
    `it writes ${text(".symbols [aria-current]")}`,
    `it ${share(document.querySelector(".gate .bars .copied")) > 0.5 ? "copies" : "generates"}`,
    `it spells ${text("#spelled")}`,
    ...all(".leaf bdi").map((leaf) => `the beam has ${leaf.textContent}`),
  ];
}

/** The heatmaps and steps follow the words, so the page has settled when they are of the selected one. */
function hasSettled() {
  const text = (selector) => document.querySelector(selector)?.textContent;
  const isShown = (side) =>
    text(`#words${side} .word:has(:checked) .form`) === text(`#detail${side} .form`);
  const awaitsSteps = document.querySelector("#results") && !document.querySelector("#steps");
  return !document.querySelector("[aria-busy=true]") && isShown("") && isShown("2") && !awaitsSteps;
}

async function assertClaims(page, claims, title) {
  await page.waitForFunction(hasSettled);
  const seen = await page.evaluate(observe);
  assert.deepEqual(
    claims.filter((claim) => !seen.includes(claim)),
    [],
    `${title}: ${seen.join("; ")}`,
  );
}

test("the tour and four lessons fill a class of 50 minutes", () => {
  assert.equal(lessons.length, 5);
  assert.equal(
    lessons.reduce((sum, { minutes }) => sum + minutes, 0),
    50,
  );
});

for (const lesson of lessons) {
  test(`${lesson.title}: each page shows what it says`, async (t) => {
    const { page } = await visit(t, browser, { place: { view: "lessons" } });
    await page.getByRole("button", { name: lesson.title }).click();
    for (const {
      title,
      says,
      answer = "",
      focus,
      claims = [],
      tries = [],
      figures = [],
    } of lesson.pages) {
      await page.locator("#guide").getByRole("heading", { name: title }).waitFor();
      await assertClaims(page, claims, title);
      if (focus) await page.waitForSelector(focus);
      for (const { text, step, claims } of tries) {
        await page.fill("#text", text);
        await page.waitForFunction(hasSettled);
        if (step) await page.locator(".symbols button").nth(step).click();
        await assertClaims(page, claims, text);
      }
      for (const name of figures) {
        const { accuracy } = models.find(({ file }) => file === `${name}.safetensors`);
        assert.ok((says + answer).includes(`${accuracy.lemma.toFixed(1)}%`), `${title}: ${name}`);
      }
      await page.locator("#guide .primary").click();
    }
    await page.waitForSelector(".lessons");
  });
}

test("a short link opens a lesson at a page", async (t) => {
  const { id, pages } = lessons[2];
  const { page } = await visit(t, browser, { place: { lesson: id, page: 1 } });
  assert.equal(await page.textContent("#guide h2"), pages[1].title);
  await assertClaims(page, pages[1].claims, id);
});

test("the ready-made comparisons make their points", async (t) => {
  const { page } = await visit(t, browser);
  await goTo(page, "Compare");
  await page.getByLabel("Two models").click();
  for (const { title, claims } of comparisons) {
    await page.getByRole("button", { name: title }).click();
    await assertClaims(page, claims, title);
  }
});
