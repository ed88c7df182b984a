// Turns a folder of HTML into a saved MiniSearch index, so that visitors lemmatize only queries.
// Copy it into your project, and change what it takes from each page.
//
//     npm install minisearch cheerio
//     node build-index.js public public/search.json [MODEL] [--fold-diacritics]

import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { loadBuffer } from "cheerio";
import { load } from "lemmascope";
import { withLemmas } from "lemmascope/minisearch";
import MiniSearch from "minisearch";

const NOT_CONTENT =
  "script, style, template, noscript, nav, svg, [hidden]:not([hidden=until-found])";
/** All other elements part words, even with no space around their tags. */
const INLINE =
  "a, abbr, b, bdi, bdo, cite, code, data, del, dfn, em, font, i, ins, kbd, mark, q, s, samp, " +
  "small, span, strong, sub, sup, time, u, var, wbr";

/**
 * @param {string} file
 * @returns {{ title: string, text: string } | null} Nothing for a page that asks not to be indexed.
 */
function readPage(file) {
  const $ = loadBuffer(fs.readFileSync(file), { encoding: { defaultEncoding: "utf-8" } });
  if (/(^|,)\s*(noindex|none)\b/i.test($('meta[name="robots" i]').attr("content") ?? ""))
    return null;
  $(NOT_CONTENT).remove();
  const content = $("main").length > 0 ? $("main") : $("body");
  // A line end in the source means nothing, but one between blocks ends a sentence.
  content.find("*").not(INLINE).prepend("\u2029").append("\u2029");
  const tidy = (/** @type {string} */ text) =>
    text
      .replaceAll("\u00ad", "")
      .replace(/\s+/g, (gap) => (gap.includes("\u2029") ? "\n\n" : " "))
      .trim();
  return { title: tidy($("title").text()), text: tidy(content.text()) };
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { "fold-diacritics": { type: "boolean" } },
  });
  const [folder, output, modelFile] = positionals;
  if (!output?.endsWith(".json")) {
    throw new Error("usage: node build-index.js FOLDER INDEX.json [MODEL] [--fold-diacritics]");
  }
  const files = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.html?$/i.test(file) && fs.statSync(path.join(folder, file)).isFile())
    .filter((file) => !file.split(path.sep).some((name) => /^(\.|node_modules$)/.test(name)))
    .sort();
  if (files.length === 0) throw new Error(`${folder} has no HTML files`);

  const settings = { foldDiacritics: values["fold-diacritics"] };
  const LemmaSearch = withLemmas(MiniSearch, await load(modelFile), settings);
  const index = new LemmaSearch({ fields: ["title", "text"], storeFields: ["title"] });
  for (const file of files) {
    const id = file.split(path.sep).map(encodeURIComponent).join("/");
    try {
      const page = readPage(path.join(folder, file));
      if (page) index.add({ id, ...page });
    } catch (cause) {
      throw new Error(`${file}: ${cause}`, { cause });
    }
  }
  fs.writeFileSync(`${output}.part`, JSON.stringify(index));
  fs.renameSync(`${output}.part`, output);
  console.log(`Indexed ${index.documentCount} pages into ${output}`);
}

await main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
