// Training: the default model, the thesis preset, and the memory that a whole treebank takes.

import { join } from "node:path";
import { LANGUAGES, NAMES, TRAINING_WORDS } from "../contenders.js";
import { numberIn, rate, takeTurns } from "../measure.js";
import { unzip } from "../texts.js";

/** @import { Contenders } from "../contenders.js" */
/** @import { Report } from "../report.js" */

/** Each epoch of `torch_sentence.py` costs the same, so a few stand for the 30 that it needs. */
const TORCH_EPOCHS = { timed: 2, needed: 30 };

/**
 * @param {Contenders} contenders
 * @param {Report} report
 */
export async function train(contenders, report) {
  for (const [language, name] of LANGUAGES) {
    const pytorch = () => {
      const { timed } = TORCH_EPOCHS;
      const line = contenders.script(
        "torch_sentence.py",
        language,
        String(TRAINING_WORDS),
        `epochs=${timed}`,
      );
      return { words: timed * TRAINING_WORDS, cpu: numberIn(line, /cpu=(\d+)s/) };
    };
    const { one, torch, two } = await takeTurns(report.runs, {
      one: () => contenders.trainDefault(language, 1),
      torch: pytorch,
      // Threads do the same for any language, and a run takes long.
      two: () => (language === "hu" ? contenders.trainDefault(language, 2) : {}),
    });
    const udpipe = contenders.peerTraining("udpipe", language);
    const work = `Training the default model, ${name}`;
    const finished = /** @type {const} */ ({
      work: `${work}, to the end`,
      unit: "CPU s",
      ours: one.cpu,
    });
    report.compare({
      work,
      unit: "words/CPU s",
      ours: rate(one),
      beside: "`torch_sentence.py`",
      theirs: rate(torch),
      floor: 3,
    });
    report.compare({
      ...finished,
      beside: `\`torch_sentence.py\`, scaled to ${TORCH_EPOCHS.needed} epochs`,
      theirs: (torch.cpu * TORCH_EPOCHS.needed) / TORCH_EPOCHS.timed,
      floor: 3,
    });
    report.compare({
      ...finished,
      beside: `${NAMES.udpipe}, one ${udpipe.isFresh ? "run" : "earlier run"}`,
      theirs: udpipe.cpu,
      floor: 1,
    });
    report.time(`${work}, one thread`, one);
    if (two.wall) {
      report.compare({
        work: `${work}, two threads`,
        unit: "s",
        ours: two.wall,
        beside: "one thread",
        theirs: one.wall,
        floor: 1.5,
      });
      report.time(`${work}, two threads`, two);
    }
  }
}

/**
 * @param {Contenders} contenders
 * @param {Report} report
 */
export async function thesis(contenders, report) {
  // Hungarian windows and lemmas are the nearest in length to the baseline's random ones.
  const { path } = contenders.text("hu-train", unzip(contenders.treebank("thesis", "hu", "train")));
  const { ours, torch } = await takeTurns(report.runs, {
    ours: () => contenders.library("train-thesis", path),
    torch: () => ({
      rate: numberIn(contenders.script("torch_lematus.py"), /(\d+) examples per CPU second/),
    }),
  });
  report.compare({
    work: "Training the thesis preset, lemma only, batch 60",
    unit: "words/CPU s",
    ours: rate(ours),
    beside: "`torch_lematus.py`",
    theirs: torch.rate,
    floor: 2,
  });
}

/**
 * Memory hardly varies, so this runs once.
 * @param {Contenders} contenders
 * @param {Report} report
 */
export async function trainMemory(contenders, report) {
  const model = join(contenders.options.work, "lemmascope-ewt.safetensors");
  const [train, dev] = [
    contenders.treebank("current", "en", "train"),
    contenders.treebank("current", "en", "dev"),
  ];
  const run = contenders.train(model, 2, train, "--dev", dev, "--epochs", "1");
  const work = "Training on all of EWT for an epoch, two threads";
  report.compare({
    work: `${work}, peak memory`,
    unit: "MB",
    ours: run.peak,
    beside: "the limit",
    theirs: 1000,
    floor: 1,
  });
  report.time(work, run);
}
