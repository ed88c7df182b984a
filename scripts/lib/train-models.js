// Trains, compacts and scores the shipped models. The manifest says what each is made from, and
// gets back what was measured.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { thin } from "./thin.js";

const USAGE = `Usage: scripts/train-models --data FOLDER [--work FOLDER] [MODEL...]

Makes each model in static/models/manifest.json that names a treebank, or those given, such as hr.

  --data FOLDER  holds LANGUAGE/{train,dev,test}.conllu.gz
  --work FOLDER  keeps the full models (default: target/models). A run that was
                 interrupted goes on from there; delete a model to train it again.`;

const ROOT = path.join(import.meta.dirname, "../..");
const MANIFEST = path.join(ROOT, "static/models/manifest.json");
const MAX_BYTES = 1_200_000;
/** English shares the npm package's 2 MB with the code. */
const MAX_ENGLISH_BYTES = 1_100_000;

/**
 * @typedef {object} Entry
 * @property {string} file
 * @property {string} language
 * @property {string} credit
 * @property {string} licence
 * @property {string} [treebank]
 * @property {string} [recipe] A file in recipes/, for a model that is not the default.
 * @property {string} [wordList] A file in recipes/, to learn besides the treebank.
 * @property {string[]} [flags] Its other options.
 * @property {boolean} [thinned] Whether it learns from a thinned corpus.
 */

const { values: options, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    data: { type: "string" },
    work: { type: "string", default: path.join(ROOT, "target/models") },
    trainer: { type: "string", default: "trainer" },
    help: { type: "boolean" },
  },
});

/** @returns {{ models: Entry[] }} */
function readManifest() {
  return JSON.parse(fs.readFileSync(MANIFEST, "utf8"));
}

/**
 * @param {string[]} args
 * @returns {string} What the trainer printed.
 */
function trainer(...args) {
  return execFileSync(options.trainer, args, { encoding: "utf8", stdio: ["ignore", "pipe", 2] });
}

/**
 * Copies a corpus without the placeholders that Italian-MarkIT has in place of some lemmas.
 * @param {string} source
 * @param {string} copy
 */
function prepare(source, copy) {
  const text = gunzipSync(fs.readFileSync(source)).toString();
  fs.writeFileSync(copy, text.replace(/^(\d+\t[^\t]*\t)\[(PUNCT|SYMBOL)\]\t/gm, "$1_\t"));
  return copy;
}

/**
 * @param {Entry} entry
 * @param {string} data
 * @returns {object} The measured part of its entry.
 */
function make({ file, language, credit, licence, recipe, wordList, flags = [], thinned }, data) {
  const [train, dev, test] = ["train", "dev", "test"].map((part) =>
    prepare(
      path.join(data, language, `${part}.conllu.gz`),
      path.join(options.work, `${language}-${part}.conllu`),
    ),
  );
  const full = path.join(options.work, file);
  if (!fs.existsSync(full)) {
    const about = ["--lang", language, "--credit", credit, "--licence", licence];
    const resume = fs.existsSync(`${full}.checkpoint`) ? ["--resume"] : [];
    const config = recipe ? ["--config", path.join(ROOT, "recipes", recipe)] : [];
    const lexicon = wordList ? ["--lexicon", path.join(ROOT, "recipes", wordList)] : [];
    const settings = [...about, ...config, ...lexicon, ...flags, ...resume];
    const corpus = thinned ? `${train}.thin.conllu` : train;
    if (thinned) fs.writeFileSync(corpus, thin(fs.readFileSync(train, "utf8")));
    trainer("train", corpus, "--dev", dev, "--out", full, "--device", "cpu", ...settings);
  }
  const isBuiltIn = file === "en.safetensors";
  const shipped = path.join(ROOT, isBuiltIn ? "shared/models" : "static/models", file);
  const limit = isBuiltIn ? MAX_ENGLISH_BYTES : MAX_BYTES;
  trainer("export", full, "--out", shipped, "--max-size", String(limit));

  const [before, after] = [full, shipped].map((model) =>
    JSON.parse(trainer("evaluate", test, "--model", model, "--json")),
  );
  const round = (/** @type {number | null} */ percent) => percent && Number(percent.toFixed(2));
  return {
    trainingWords: JSON.parse(trainer("info", full, "--json")).training_words,
    bytes: fs.statSync(shipped).size,
    accuracy: {
      lemma: round(after.lemma),
      lemmaBeforeCompacting: round(before.lemma),
      mostFrequentLemma: round(after.lookup),
      upos: round(after.upos),
    },
  };
}

function main() {
  if (options.help) return console.log(USAGE);
  if (!options.data) throw new Error("--data is needed; try --help");
  const all = readManifest().models.filter(({ treebank }) => treebank);
  const entries = chosen.map((name) => {
    const entry = all.find(({ file }) => file === `${name}.safetensors`);
    if (!entry) throw new Error(`the manifest has no model "${name}"`);
    return entry;
  });
  fs.mkdirSync(options.work, { recursive: true });
  for (const entry of chosen.length > 0 ? entries : all) {
    const measured = make(entry, options.data);
    console.log(entry.file, JSON.stringify(measured));
    // Read afresh, since a run with other languages may have written to it meanwhile.
    const models = readManifest().models.map((other) =>
      other.file === entry.file ? { ...other, ...measured } : other,
    );
    const partial = `${MANIFEST}.${process.pid}`;
    fs.writeFileSync(partial, `${JSON.stringify({ models }, null, 2)}\n`);
    fs.renameSync(partial, MANIFEST);
  }
}

try {
  main();
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
