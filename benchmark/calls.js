// Times the JavaScript interface. As a program it is one run in Node: calls.js SITE JOB.json

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/**
 * Sentences for one call of `analyzeSentences`, or texts for a call of `lemmatize` each.
 * @typedef {{ sentences: string[][] } | { texts: string[] }} Job
 */

/**
 * One cold pass with the English model. Chromium runs this too, so it uses nothing around it.
 * @param {{ site: string, job: Job }} task The site's address ends in a slash.
 * @returns {Promise<import("./measure.js").Figures>}
 */
export async function timeCalls({ site, job }) {
  /** @type {typeof import("../web/api/index.js")} */
  const { load } = await import(`${site}api/index.js`);
  const opened = performance.now();
  const model = await load(`${site}models/en.safetensors`);
  const started = performance.now();
  const results =
    "texts" in job
      ? job.texts.map((text) => model.lemmatize(text))
      : await model.analyzeSentences(job.sentences);
  const wall = (performance.now() - started) / 1000;
  return { words: results.flat().length, wall, load: (started - opened) / 1000 };
}

if (import.meta.filename === process.argv[1]) {
  const [folder, file] = process.argv.slice(2);
  const site = pathToFileURL(join(folder, "/")).href;
  const job = JSON.parse(readFileSync(file, "utf8"));
  console.log(JSON.stringify(await timeCalls({ site, job })));
}
