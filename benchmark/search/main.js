// Compares what MiniSearch finds with exact words, with Snowball's stems and with lemmas.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import MiniSearch from "minisearch";
import { withoutDiacritics } from "../../web/api/search/diacritics.js";
import { withLemmas } from "../../web/api/search/minisearch.js";
import { unzip } from "../texts.js";
import { score, testOf } from "./scores.js";

const USAGE = `Usage: scripts/search-quality DATA [OPTIONS]

DATA holds {en,hr,fi}/{dev,test}.conllu.gz.

  --part dev|test       the sentences to search (default: test)
  --min-confidence P    try this setting in place of the default; it can be repeated
  --python PATH         a Python that has the package snowballstemmer (default: python3)`;

const SITE = join(import.meta.dirname, "../../dist");
/** Snowball has no Croatian stemmer. Its Serbian one reads the same alphabet and endings. */
const STEMMERS = { en: "english", hr: "serbian", fi: "finnish" };
const STEM = `import json, sys, snowballstemmer
json.dump(snowballstemmer.stemmer(sys.argv[1]).stemWords(json.load(sys.stdin.buffer)), sys.stdout)`;
const FIELDS = { fields: ["text"] };

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    part: { type: "string", default: "test" },
    "min-confidence": { type: "string", multiple: true },
    python: { type: "string", default: "python3" },
    help: { type: "boolean" },
  },
});

/**
 * @param {string} algorithm
 * @param {string[]} texts All that will be indexed or searched for.
 * @returns {(word: string) => string | undefined}
 */
function stemmer(algorithm, texts) {
  const tokenize = MiniSearch.getDefault("tokenize");
  const words = [...new Set(texts.flatMap((text) => tokenize(text.toLowerCase())))];
  const input = JSON.stringify(words);
  const output = execFileSync(options.python, ["-c", STEM, algorithm], { input, encoding: "utf8" });
  /** @type {string[]} */
  const stems = JSON.parse(output);
  const stemOf = new Map(words.map((word, place) => [word, stems[place]]));
  return (word) => stemOf.get(word.toLowerCase());
}

/**
 * @param {string} language
 * @param {string} algorithm
 */
async function compare(language, algorithm) {
  /** @type {typeof import("../../web/api/index.js")} */
  const { load } = await import(join(SITE, "api/index.js"));
  const model = await load(join(SITE, `models/${language}.safetensors`));
  const conllu = unzip(join(positionals[0], language, `${options.part}.conllu.gz`));
  const { documents, queries } = testOf(conllu);
  const texts = [...documents.map(({ text }) => text), ...queries.map(({ form }) => form)];

  /**
   * @param {string} name
   * @param {MiniSearch} index
   * @param {(form: string) => string} [typed]
   */
  const report = (name, index, typed = (form) => form) => {
    index.addAll(documents);
    const scores = score(queries, (form) => index.search(typed(form)).map(({ id }) => id));
    const figures = Object.values(scores).map((figure) => figure.toFixed(1));
    console.log(`| ${[language, queries.length, name, ...figures].join(" | ")} |`);
  };
  report("exact", new MiniSearch(FIELDS));
  const processTerm = stemmer(algorithm, texts);
  report(`Snowball (${algorithm})`, new MiniSearch({ ...FIELDS, processTerm }));
  for (const minConfidence of options["min-confidence"]?.map(Number) ?? [undefined]) {
    const Search = withLemmas(MiniSearch, model, { minConfidence });
    report(`lemmas ${minConfidence ?? ""}`.trim(), new Search(FIELDS));
  }
  const Folding = withLemmas(MiniSearch, model, { foldDiacritics: true });
  report("lemmas, typed without diacritics", new Folding(FIELDS), withoutDiacritics);
  model.free();
}

if (options.help || positionals.length !== 1) {
  console.log(USAGE);
  process.exit(options.help ? 0 : 2);
}
console.log("| Language | Queries | Terms | Precision | Recall | F1 |\n|---|---|---|---|---|---|");
for (const [language, algorithm] of Object.entries(STEMMERS)) await compare(language, algorithm);
