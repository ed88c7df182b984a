// The benchmark. scripts/benchmark builds what it needs, and runs it.

import { writeFileSync } from "node:fs";
import { messageOf } from "../web/api/files.js";
import { Contenders } from "./contenders.js";
import { checkFolders, needs, parseOptions, USAGE } from "./options.js";
import { hardware, Report } from "./report.js";
import { page, wasm, webgpu } from "./sections/browser.js";
import { other } from "./sections/other.js";
import { builtIn, predict, start } from "./sections/prediction.js";
import { thesis, train, trainMemory } from "./sections/training.js";

/** @import { Options, Section } from "./options.js" */

/** @type {Record<Section, (contenders: Contenders, report: Report) => Promise<void>>} */
const RUNNERS = {
  train,
  thesis,
  "train-memory": trainMemory,
  predict,
  "built-in": builtIn,
  start,
  wasm,
  page,
  webgpu,
  other,
};

/** @param {Options} options */
async function run(options) {
  const contenders = new Contenders(options);
  const report = new Report(hardware(), options.runs);
  try {
    for (const section of options.sections) {
      console.error(`== ${section}`);
      await RUNNERS[section](contenders, report);
    }
  } finally {
    // The sections before a failure took minutes, and still stand.
    process.stdout.write(report.markdown());
    writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`);
  }
}

/** @param {string[]} args */
async function main(args) {
  if (args.includes("--help")) return console.log(USAGE);
  // A mistake in the command line has the status 2, and any later failure 1.
  let status = 2;
  try {
    const options = parseOptions(args);
    checkFolders(options);
    status = 1;
    if (options.listsNeeds) console.log(needs(options).join(" "));
    else await run(options);
  } catch (error) {
    console.error(`error: ${messageOf(error)}${status === 2 ? " (see --help)" : ""}`);
    process.exitCode = status;
  }
}

await main(process.argv.slice(2));
