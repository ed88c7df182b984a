// The search adapters, with the real libraries and the shipped models.

import assert from "node:assert/strict";
import { test } from "node:test";
import lunr from "lunr";
import MiniSearch from "minisearch";
import { load } from "../../dist/api/index.js";
import { withoutDiacritics } from "../../dist/api/search/diacritics.js";
import { SearchTerms } from "../../dist/api/search/index.js";
import { withLemmas as lunrWithLemmas } from "../../dist/api/search/lunr.js";
import { withLemmas } from "../../dist/api/search/minisearch.js";
import { answered, launch, visit } from "./site.js";

const open = (language) => load(`dist/models/${language}.safetensors`);
const english = await load();
const FIELDS = { fields: ["text"] };
const TEXTS = [
  "A mouse ate the cheese.",
  "The mice went home.",
  "We go to the well-known market, etc.",
  "I saw them yesterday.",
  "They will see the __proto__ constructor.",
];

const documentsOf = (texts) => texts.map((text, id) => ({ id, text }));
const ids = (results) => results.map((result) => Number(result.id ?? result.ref)).sort();
const copy = (index) => JSON.parse(JSON.stringify(index));

function miniSearchOf(texts, model = english, settings = {}, options = {}) {
  const index = new (withLemmas(MiniSearch, model, settings))({ ...FIELDS, ...options });
  index.addAll(documentsOf(texts));
  return index;
}

function lunrOf(texts, model = english, settings = {}) {
  return lunrWithLemmas(lunr, model, settings).build(function () {
    this.field("text");
    this.metadataWhitelist = ["position"];
    for (const document of documentsOf(texts)) this.add(document);
  });
}

for (const [library, indexOf] of Object.entries({ MiniSearch: miniSearchOf, lunr: lunrOf })) {
  test(`${library}: any form of a word finds the others, and itself first`, () => {
    const index = indexOf(TEXTS);
    for (const [query, expected] of Object.entries({
      mice: [0, 1],
      MOUSE: [0, 1],
      went: [1, 2],
      seen: [3, 4],
      "well-known": [2],
      etc: [2],
      constructor: [4],
      zebra: [],
      "?!": [],
      "": library === "lunr" ? [0, 1, 2, 3, 4] : [],
    })) {
      assert.deepEqual(ids(index.search(query)), expected, query);
    }
    assert.deepEqual(ids(index.search("mice").slice(0, 1)), [1]);
  });

  test(`${library}: a document's lemmas follow its context, and a query has none`, () => {
    const index = indexOf(["She left the room.", "Turn to the left.", "They leave today."]);
    assert.deepEqual(ids(index.search("leave")), [0, 2]);
    assert.deepEqual(ids(index.search("left")), [0, 1, 2]);
  });

  test(`${library}: diacritics are folded on request`, async () => {
    const [texts, croatian] = [["Ovo je naša kuća.", "Živimo u starim kućama."], await open("hr")];
    assert.deepEqual(ids(indexOf(texts, croatian).search("kuće")), [0, 1]);
    assert.deepEqual(ids(indexOf(texts, croatian).search("kuce")), []);
    assert.deepEqual(
      ids(indexOf(texts, croatian, { foldDiacritics: true }).search("kuce")),
      [0, 1],
    );
  });

  test(`${library}: Turkish capitals and French contractions are found`, async () => {
    const turkish = indexOf(["Odada ışık var.", "İyi bir gün."], await open("tr"));
    assert.deepEqual([ids(turkish.search("IŞIK")), ids(turkish.search("İYİ"))], [[0], [1]]);
    const french = indexOf(["Il parle aux enfants.", "Elle dort."], await open("fr"));
    assert.deepEqual([ids(french.search("aux")), ids(french.search("enfant"))], [[0], [0]]);
  });
}

test("MiniSearch: combining, prefixes, typos and suggestions work as they do without lemmas", () => {
  const index = miniSearchOf(TEXTS);
  const find = (query, options) => ids(index.search(query, options));
  assert.deepEqual(find("mice going"), [0, 1, 2]);
  assert.deepEqual(find("mice going", { combineWith: "AND" }), [1]);
  assert.deepEqual(find({ combineWith: "AND_NOT", queries: ["mice", "gone"] }), [0]);
  assert.deepEqual(find("yest", { prefix: true }), [3]);
  const lastOnly = (_, place, all) => place === all.length - 1;
  assert.deepEqual(find("chee mark", { prefix: lastOnly }), [2]);
  assert.deepEqual(find("chese", { fuzzy: 1 }), [0]);
  assert.deepEqual(find(MiniSearch.wildcard), [0, 1, 2, 3, 4]);
  assert.deepEqual(find("mice", { filter: ({ id }) => id === 0 }), [0]);
  assert.equal(index.autoSuggest("mice ho")[0].suggestion, "mice home");
  index.remove({ id: 0, text: TEXTS[0] });
  assert.deepEqual(find("mice"), [1]);
  // The lemma "go" is no prefix of the query's.
  assert.deepEqual(miniSearchOf(["A goat."]).search("went", { prefix: true }), []);
});

test("MiniSearch: the index's own search options and stop words apply", () => {
  const processTerm = (term) => (term === "went" ? null : term);
  const searchOptions = { prefix: true, combineWith: "AND" };
  const index = miniSearchOf(TEXTS, english, {}, { processTerm, searchOptions });
  assert.deepEqual(ids(index.search("mice chee")), [0]);
  assert.deepEqual(ids(index.search("mice went")), [0, 1]);
});

test("lunr: operators apply to words that split, and ignore punctuation", async () => {
  const index = lunrOf(["John's dog", "Mary's dog", "Tom & Jerry"]);
  for (const [query, expected] of Object.entries({
    "+john's +dog": [0],
    "dog -john's": [1],
    "john's*": [0],
    "+Tom +& +Jerry": [2],
    "+&": [],
  })) {
    assert.deepEqual(ids(index.search(query)), expected, query);
  }
  const french = lunrOf(["Le chat dort.", "Il aime l'école."], await open("fr"));
  for (const query of ["+l'école", "l'éco*", "l'ecole~1"]) {
    assert.deepEqual(ids(french.search(query)), [1], query);
  }
});

test("lunr: its query language and positions work", () => {
  const index = lunrOf(TEXTS);
  for (const [query, expected] of Object.entries({
    "+mice +going": [1],
    "+mice +zebra": [],
    "mice -gone": [0],
    "text:mice^2": [0, 1],
    "Yest*": [3],
    "chese~1": [0],
  })) {
    assert.deepEqual(ids(index.search(query)), expected, query);
  }
  const wildcard = lunr.Query.wildcard.TRAILING;
  assert.deepEqual(ids(index.query((query) => query.term("Yest", { wildcard }))), [3]);
  const { metadata } = index.search("eating")[0].matchData;
  assert.deepEqual(metadata.eat.text.position, [[8, 3]]);
});

test("a saved index works, and is refused under settings that would miss its terms", async () => {
  const Search = withLemmas(MiniSearch, english);
  const saved = JSON.stringify(miniSearchOf(TEXTS));
  for (const index of [Search.loadJSON(saved, FIELDS), await Search.loadJSONAsync(saved, FIELDS)]) {
    index.add({ id: 9, text: "Two mice." });
    assert.deepEqual(ids(index.search("mouse")), [0, 1, 9]);
    assert.deepEqual(ids(index.search("mice")), [0, 1, 9]);
  }
  const folding = { foldDiacritics: true };
  const Folding = withLemmas(MiniSearch, english, folding);
  assert.throws(() => Folding.loadJSON(saved, FIELDS), /made with.*false.*loaded with.*true/);
  assert.throws(() => Search.loadJS(copy(new MiniSearch(FIELDS)), FIELDS), /without lemmas/);

  const savedLunr = copy(lunrOf(TEXTS));
  assert.deepEqual(ids(lunrWithLemmas(lunr, english).load(savedLunr).search("mice")), [0, 1]);
  assert.throws(() => lunrWithLemmas(lunr, english, folding).load(savedLunr), /made with/);
  assert.throws(() => lunr.Index.load(savedLunr), /lemmascope/);
});

test("matches are located in the text as it was written", () => {
  const text = "😀 Mice, and a mouse.";
  const spans = new SearchTerms(english).findMatches(text, ["mouse"]);
  assert.deepEqual(spans, [
    { start: 3, end: 7 },
    { start: 15, end: 20 },
  ]);
});

test("folding takes accents off, and leaves the marks that are letters", () => {
  const words = "kuća đak łódź straße ёлка мой λόγος کِتاب किताबें 한국 が".split(" ");
  const folded = "kuca dak lodz strasse елка мой λογος کتاب किताबें 한국 が".split(" ");
  assert.deepEqual(words.map(withoutDiacritics), folded);
});

test("the example page searches with and without lemmas, and marks the matches", async (t) => {
  const browser = await launch();
  const { page } = await visit(t, browser, { folder: "/course/" });
  t.after(() => browser.close());
  await answered(page);
  await page.goto(await page.getByText("improve a search").evaluate((link) => link.href));
  const marks = async (column) => (await page.locator(`${column} mark`).allTextContents()).sort();
  await page.waitForSelector("#lemmas mark");
  assert.deepEqual(await marks("#exact"), ["mice"]);
  assert.deepEqual(await marks("#lemmas"), ["Mouse", "mice", "mouse"]);
  await page.click("button:text('went')");
  assert.deepEqual(await marks("#exact"), ["went"]);
  assert.deepEqual(await marks("#lemmas"), ["go", "going", "gone", "went"]);
  for (const query of await page.locator(".try button").all()) {
    await query.click();
    const count = (column) => page.locator(`${column} li`).count();
    assert.ok((await count("#lemmas")) > (await count("#exact")), await query.textContent());
  }
});
