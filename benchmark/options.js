// The benchmark's command line.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

export const SECTIONS = /** @type {const} */ ([
  "train",
  "thesis",
  "train-memory",
  "predict",
  "built-in",
  "start",
  "wasm",
  "page",
  "webgpu",
  "other",
]);
export const PEERS = /** @type {const} */ (["udpipe", "spacy", "stanza"]);
const MODELS = [...PEERS, "lemmascope"];

/** @typedef {(typeof SECTIONS)[number]} Section */
/** @typedef {(typeof PEERS)[number]} Peer */
/** @typedef {ReturnType<typeof parseOptions>} Options */

export const USAGE = `Usage: scripts/benchmark PEERS DATA [OPTIONS]

Times Lemmascope beside other lemmatizers, and prints Markdown. docs/speed.md has the method.

  PEERS             the folder of peers.py, torch_sentence.py and torch_lematus.py
  DATA              the folder of thesis/{en,hu} and current/en, with {train,dev,test}.conllu.gz
  --python PATH     a Python that has PEERS/requirements.txt (default: python3)
  --only LIST       some of ${SECTIONS.join(",")}
  --runs N          fresh processes behind each median (default: 3)
  --work FOLDER     where trained models are kept and reused (default: in the cache)
  --retrain LIST    train anew some of ${MODELS.join(",")}
  --json FILE       also write the results there (default: results.json in the work folder)
  --binaries FOLDER use its trainer and examples/speed, and build neither
  --site FOLDER     use this built site, and build none`;

/**
 * @template {string} Name
 * @param {string} option
 * @param {string} list
 * @param {readonly Name[]} known
 * @returns {Name[]} The listed names, in the order of `known`.
 */
function choose(option, list, known) {
  const names = list.split(",").filter(Boolean);
  const unknown = names.find((name) => !known.some((own) => own === name));
  if (unknown) throw new Error(`--${option} takes ${known.join(", ")}, and not ${unknown}`);
  return known.filter((name) => names.includes(name));
}

/** @param {string[]} args */
export function parseOptions(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      python: { type: "string", default: "python3" },
      only: { type: "string", default: SECTIONS.join() },
      runs: { type: "string", default: "3" },
      work: { type: "string", default: "target/benchmark/work" },
      retrain: { type: "string", default: "" },
      json: { type: "string" },
      binaries: { type: "string", default: "" },
      site: { type: "string", default: "" },
      "list-needs": { type: "boolean", default: false },
    },
  });
  if (positionals.length !== 2) throw new Error("name the PEERS and the DATA folder");
  if (!/^[1-9]\d*$/.test(values.runs)) throw new Error("--runs needs a number from 1");
  const [peers, data] = positionals.map((path) => resolve(path));
  return {
    peers,
    data,
    python: values.python,
    sections: choose("only", values.only, SECTIONS),
    runs: Number(values.runs),
    work: resolve(values.work),
    retrain: choose("retrain", values.retrain, MODELS),
    json: resolve(values.json ?? join(values.work, "results.json")),
    binaries: values.binaries && resolve(values.binaries),
    site: values.site && resolve(values.site),
    listsNeeds: values["list-needs"],
  };
}

/**
 * Finds a mistyped folder before anything is built.
 * @param {Options} options
 */
export function checkFolders({ peers, data, binaries, site }) {
  const files = [
    [peers, "peers.py"],
    [data, "thesis/hu/test.conllu.gz"],
    [data, "current/en/test.conllu.gz"],
    [binaries, "trainer"],
    [binaries, "examples/speed"],
    [site, "api/index.js"],
  ];
  for (const [folder, file] of files) {
    if (folder && !existsSync(join(folder, file))) throw new Error(`${folder} has no ${file}`);
  }
}

/**
 * What `scripts/benchmark` has to build or install for these options.
 * @param {Options} options
 * @returns {string[]}
 */
export function needs({ sections, binaries, site }) {
  const inBrowser = sections.filter((name) => ["wasm", "page", "webgpu"].includes(name));
  return [
    !binaries && sections.length > inBrowser.length ? ["binaries"] : [],
    !site && inBrowser.length > 0 ? ["site"] : [],
    inBrowser.length > 0 ? ["chromium"] : [],
  ].flat();
}
