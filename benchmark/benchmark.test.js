// The benchmark's own arithmetic and texts. Nothing here is timed, and no peer is needed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { median, numberIn, output, takeTurns } from "./measure.js";
import { needs, parseOptions } from "./options.js";
import { Report } from "./report.js";
import {
  conlluOf,
  distinctWords,
  inAnotherScript,
  linesOf,
  multiplied,
  sentencesOf,
} from "./texts.js";

const row = (id, form, lemma) => `${id}\t${form}\t${lemma}\tX${"\t_".repeat(6)}\n`;
const CONLLU = `# text = Az's\n${row("1-2", "Az's", "_")}${row(1, "Az", "az")}${row(2, "'s", "be")}\n${row(1, "Az", "az")}\n`;

test("contenders take turns, and each figure has its own median", async () => {
  const order = [];
  const contender = (name, runs) => () => (order.push(name), runs.shift());
  const medians = await takeTurns(3, {
    a: contender("a", [
      { cpu: 10, peak: 1 },
      { cpu: 9, peak: 3 },
      { cpu: 100, peak: 2 },
    ]),
    b: contender("b", [{ cpu: 3 }, { cpu: 1 }, { cpu: 2 }]),
  });
  assert.equal(order.join(""), "ababab");
  assert.deepEqual(medians, { a: { cpu: 10, peak: 2 }, b: { cpu: 2 } });
  assert.equal(median([4, 1]), 2.5);
});

test("a ratio is our advantage in any unit, and a near miss shows as one", () => {
  const report = new Report("An abacus", 3);
  report.compare({
    work: "Speed",
    unit: "words/s",
    ours: 19_990,
    beside: "peer",
    theirs: 10_000,
    floor: 2,
  });
  report.compare({ work: "Memory", unit: "MB", ours: 50, beside: "peer", theirs: 100, floor: 2 });
  report.time("Job", { words: 1000, cpu: 0.25 });
  const lines = report.markdown().split("\n");
  assert.equal(lines[4], "| Speed | 20,000 words/s | peer: 10,000 | 1.99x | 2x, **missed** |");
  assert.equal(lines[5], "| Memory | 50 MB | peer: 100 | 2.00x | 2x |");
  assert.equal(lines[9], "| Job | 1,000 | 4,000 | 0.25 |  |  |");
});

test("a contender that fails, or prints no figure, stops the run", () => {
  const failing = [process.execPath, "-e", "console.error(6 * 7); process.exit(1)"];
  assert.throws(() => output(failing), /failed: 42/);
  assert.equal(numberIn("params=7 cpu=25s", /cpu=(\d+)s/), 25);
  assert.throws(() => numberIn("cpu=0s", /cpu=(\d+)s/), /expected/);
});

test("only what the chosen sections use is built", () => {
  const needed = (...args) => needs(parseOptions(["peers", "data", ...args]));
  assert.deepEqual(needed(), ["binaries", "site", "chromium"]);
  assert.deepEqual(needed("--only", "start"), ["binaries"]);
  assert.deepEqual(needed("--only", "page", "--site", "dist"), ["chromium"]);
  assert.throws(() => needed("--only", "strat"), /not strat/);
});

test("derived texts keep the words and repeat no form", () => {
  const forms = (conllu) => sentencesOf(conllu).map((rows) => rows.map((row) => row[1]).join(" "));
  assert.deepEqual(forms(multiplied(CONLLU, 2)), ["Az 's", "Az", "Ba 't", "Ba"]);
  assert.deepEqual(linesOf(inAnotherScript(CONLLU)), ["Ապ'ճ"]);
  assert.equal(
    conlluOf(distinctWords(sentencesOf(CONLLU), 5)),
    `${row(1, "Az", "az")}\n${row(1, "'s", "be")}\n`,
  );
});
