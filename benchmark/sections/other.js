// Jobs that no peer is timed on, each beside an ordinary one that it should not lag behind.

import { takeTurns } from "../measure.js";
import {
  conlluOf,
  distinctWords,
  inAnotherScript,
  linesOf,
  multiplied,
  sentencesOf,
  unzip,
} from "../texts.js";

/** @import { Contenders, Text } from "../contenders.js" */
/** @import { Report } from "../report.js" */

/** More sentences of EWT than hold the words that the small English model is trained on. */
const TRAINED_SENTENCES = 700;

/**
 * @param {Contenders} contenders
 * @param {Report} report
 */
export async function other(contenders, report) {
  const [test, train] = [contenders.ewt("test"), contenders.ewt("train")];
  const [rows, whole] = [sentencesOf(test), contenders.text("ewt-train", train)];
  const ordinary = contenders.text("ewt-test", test);
  const alone = contenders.text("words", conlluOf(distinctWords(rows, 2000)));
  const joined = contenders.text("one-sentence", conlluOf([rows.flat()]));
  const foreign = contenders.text("armenian", inAnotherScript(test));
  const raw = { ...whole, path: contenders.file("ewt-train.txt", linesOf(train).join(" ")) };
  const rawForeign = {
    ...whole,
    path: contenders.file("armenian.txt", linesOf(inAnotherScript(train)).join(" ")),
  };
  const tenfold = contenders.text("tenfold", multiplied(train, 10));
  const [small, model] = [contenders.test("en"), contenders.model("en")];
  const parts = /** @type {const} */ (["train", "dev", "test"]);
  const all = parts.flatMap((part) =>
    sentencesOf(unzip(contenders.treebank("thesis", "en", part))),
  );
  const large = contenders.text("en-rest", conlluOf(all.slice(TRAINED_SENTENCES)));

  const library = (/** @type {string} */ job, /** @type {Text} */ text) => () =>
    contenders.library(job, text.path);
  const runs = await takeTurns(report.runs, {
    "Rust: EWT test in one call": library("analyze", ordinary),
    "Rust: one sentence a call": library("analyze-each", ordinary),
    "Rust: one distinct word a call": library("analyze-each", alone),
    "Rust: those words in one call": library("analyze", alone),
    "Rust: EWT test as one sentence": library("analyze", joined),
    "Rust: EWT test in an unseen script": library("analyze", foreign),
    "`trainer lemmatize`, small English model": () =>
      contenders.command("lemmatize", 1, small, model),
    "The same on ten times the text": () => contenders.command("lemmatize", 1, large, model),
    "The same on two threads": () => contenders.command("lemmatize", 2, large, model),
    "`trainer evaluate`, one thread": () => contenders.command("evaluate", 1, ordinary),
    "`trainer evaluate`, two threads": () => contenders.command("evaluate", 2, ordinary),
    Tokenizing: library("tokenize", raw),
    "Tokenizing an unseen script": library("tokenize", rawForeign),
    "Reading CoNLL-U": library("read-conllu", whole),
    "Reading a table": library("read-table", whole),
    "Writing the CoNLL-U that was read": library("rewrite-conllu", whole),
    "Writing new CoNLL-U": library("write-conllu", whole),
    "Writing a table": library("write-table", whole),
    "Writing JSON Lines": library("write-jsonl", whole),
    "Reading EWT and setting up its training": library("set-up", whole),
    "The same on ten times the corpus": library("set-up", tenfold),
  });
  for (const [work, figures] of Object.entries(runs)) report.time(work, figures);
}
