// Lemma and UPOS beside the peers: speed, threads, memory and the time to start.

import { LANGUAGES, NAMES } from "../contenders.js";
import { rate, takeTurns } from "../measure.js";
import { PEERS } from "../options.js";
import { conlluOf, sentencesOf } from "../texts.js";

/** @import { Contenders, Language, Text } from "../contenders.js" */
/** @import { Figures } from "../measure.js" */
/** @import { Peer } from "../options.js" */
/** @import { Report } from "../report.js" */

/**
 * The best of some peers, as a comparison names it.
 * @param {readonly Peer[]} peers
 * @param {(peer: Peer) => number} figure
 * @param {(...values: number[]) => number} pick
 */
function best(peers, figure, pick) {
  const theirs = pick(...peers.map(figure));
  return { beside: NAMES[peers[peers.map(figure).indexOf(theirs)]], theirs };
}

/**
 * @param {Contenders} contenders
 * @param {readonly Peer[]} peers
 * @param {Language} language
 * @param {Text} text
 * @returns {Record<string, () => Figures>}
 */
function turnsOf(contenders, peers, language, text) {
  return Object.fromEntries(
    peers.map((peer) => [peer, () => contenders.peer(peer, language, text)]),
  );
}

/**
 * @param {Contenders} contenders
 * @param {Report} report
 * @param {{ name: string, language: Language, text: Text, model?: string, peers: readonly Peer[], floor: number }} race
 */
async function race(contenders, report, { name, language, text, model, peers, floor }) {
  /** @type {Record<string, Figures>} */
  const runs = await takeTurns(report.runs, {
    library: () => contenders.library("analyze", text.path, model),
    one: () => contenders.command("lemmatize", 1, text, model),
    two: () => contenders.command("lemmatize", 2, text, model),
    ...turnsOf(contenders, peers, language, text),
  });
  const { library, one, two } = runs;
  const fastest = best(peers, (peer) => rate(runs[peer]), Math.max);
  const neural = peers.filter((peer) => peer !== "udpipe");
  const leanest = best(neural, (peer) => runs[peer].peak, Math.min);
  const work = `Lemma + UPOS, ${name}`;
  report.compare({ work, unit: "words/CPU s", ours: rate(library), ...fastest, floor });
  report.compare({
    work: `${work}, the whole command`,
    unit: "words/CPU s",
    ours: rate(one),
    ...fastest,
  });
  report.compare({
    work: `${work}, two threads`,
    unit: "s",
    ours: two.wall,
    beside: "one thread",
    theirs: one.wall,
    floor: 1.7,
  });
  report.compare({
    work: `${work}, peak memory`,
    unit: "MB",
    ours: one.peak,
    ...leanest,
    floor: 2,
  });
  report.time(`${work}: \`trainer lemmatize\`, one thread`, one);
  report.time(`${work}: \`trainer lemmatize\`, two threads`, two);
  for (const peer of peers) report.time(`${work}: ${NAMES[peer]}`, runs[peer]);
}

/**
 * @param {Contenders} contenders
 * @param {Report} report
 */
export async function predict(contenders, report) {
  for (const [language, name] of LANGUAGES) {
    const [text, model] = [contenders.test(language), contenders.model(language)];
    await race(contenders, report, { name, language, text, model, peers: PEERS, floor: 2 });
  }
}

/**
 * Stanza runs behind one of the other two, so it cannot be the fastest or the leanest.
 * @param {Contenders} contenders
 * @param {Report} report
 */
export async function builtIn(contenders, report) {
  const text = contenders.text("ewt-dev-test", contenders.ewt("dev", "test"));
  await race(contenders, report, {
    name: "built-in model",
    language: "en",
    text,
    peers: ["udpipe", "spacy"],
    floor: 4,
  });
}

/**
 * @param {Contenders} contenders
 * @param {Report} report
 */
export async function start(contenders, report) {
  const text = contenders.text(
    "sentence",
    conlluOf(sentencesOf(contenders.ewt("test")).slice(0, 1)),
  );
  /** @type {Record<string, Figures>} */
  const runs = await takeTurns(report.runs, {
    ours: () => contenders.command("lemmatize", 1, text),
    ...turnsOf(contenders, PEERS, "en", text),
  });
  report.compare({
    work: "Start to first lemma, built-in model",
    unit: "CPU s",
    ours: runs.ours.cpu,
    ...best(PEERS, (peer) => runs[peer].load + runs[peer].cpu, Math.min),
    floor: 2,
  });
}
