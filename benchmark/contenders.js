// How to train and run each contender. Models and texts are kept in the work folder.

import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, rate, wholeProcess } from "./measure.js";
import { unzip } from "./texts.js";

/** @import { Figures } from "./measure.js" */
/** @import { Options, Peer } from "./options.js" */

/** @typedef {"en" | "hu"} Language */
/** @typedef {"train" | "dev" | "test"} Part */
/** @typedef {{ path: string, words: number }} Text */

export const LANGUAGES = /** @type {const} */ ([
  ["en", "English"],
  ["hu", "Hungarian"],
]);
export const NAMES = { udpipe: "UDPipe 1", spacy: "spaCy", stanza: "Stanza" };
export const TRAINING_WORDS = 10_000;

/** Steps of spaCy and epochs of Stanza. How long they train hardly changes how fast they run. */
const CAPS = { udpipe: [], spacy: ["--cap", "400"], stanza: ["--cap", "3"] };

export class Contenders {
  /** The models that this run has trained. */
  #fresh = new Set();

  /** @param {Options} options */
  constructor(options) {
    this.options = options;
    mkdirSync(join(options.work, "texts"), { recursive: true });
  }

  /**
   * @param {"thesis" | "current"} collection
   * @param {Language} language
   * @param {Part} part
   */
  treebank(collection, language, part) {
    return join(this.options.data, collection, language, `${part}.conllu.gz`);
  }

  /**
   * Parts of today's UD English-EWT, which the built-in model was trained on.
   * @param {...Part} parts
   */
  ewt(...parts) {
    return parts.map((part) => unzip(this.treebank("current", "en", part))).join("");
  }

  /**
   * @param {string} name
   * @param {string} contents
   */
  file(name, contents) {
    const path = join(this.options.work, "texts", name);
    writeFileSync(path, contents);
    return path;
  }

  /**
   * @param {string} name
   * @param {string} conllu
   * @returns {Text}
   */
  text(name, conllu) {
    return {
      path: this.file(`${name}.conllu`, conllu),
      words: conllu.match(/^\d+\t/gm)?.length ?? 0,
    };
  }

  /** @param {Language} language */
  test(language) {
    return this.text(`${language}-test`, unzip(this.treebank("thesis", language, "test")));
  }

  /**
   * What one of the peers' scripts prints.
   * @param {string} script
   * @param {...string} args
   */
  script(script, ...args) {
    return output([this.options.python, join(this.options.peers, script), ...args]);
  }

  /**
   * @param {string} name
   * @param {string} path
   */
  #isKept(name, path) {
    return this.#fresh.has(path) || (existsSync(path) && !this.options.retrain.includes(name));
  }

  /**
   * The folder of a peer's model, which is trained if need be.
   * @param {Peer} peer
   * @param {Language} language
   * @returns {string}
   */
  peerModel(peer, language) {
    const folder = join(this.options.work, `${peer}-${language}`);
    if (this.#isKept(peer, folder)) return folder;
    const tagger = peer === "stanza" ? ["--tagger", this.#fasterTagger(language)] : [];
    console.error(`Training ${NAMES[peer]} for ${language}`);
    const [train, dev] = [
      this.treebank("thesis", language, "train"),
      this.treebank("thesis", language, "dev"),
    ];
    const draft = `${folder}.part`;
    rmSync(draft, { recursive: true, force: true });
    this.script(
      "peers.py",
      "train",
      peer,
      train,
      dev,
      draft,
      "--lang",
      language,
      ...CAPS[peer],
      ...tagger,
    );
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
    this.#fresh.add(folder);
    return folder;
  }

  /** @param {Language} language */
  #fasterTagger(language) {
    const speed = (/** @type {Peer} */ peer) =>
      rate(this.peer(peer, language, this.test(language)));
    return this.peerModel(speed("udpipe") > speed("spacy") ? "udpipe" : "spacy", language);
  }

  /**
   * The CPU time that a peer's training took, and whether it was in this run.
   * @param {Peer} peer
   * @param {Language} language
   */
  peerTraining(peer, language) {
    const folder = this.peerModel(peer, language);
    const facts = JSON.parse(readFileSync(join(folder, "peer.json"), "utf8"));
    return { cpu: Number(facts.train_cpu_s), isFresh: this.#fresh.has(folder) };
  }

  /**
   * One pass of a peer over a text. Its `cpu` leaves out the `load` and the reading.
   * @param {Peer} peer
   * @param {Language} language
   * @param {Text} text
   * @returns {Figures}
   */
  peer(peer, language, text) {
    const run = JSON.parse(
      this.script("peers.py", "speed", peer, this.peerModel(peer, language), text.path),
    );
    const { words, words_per_cpu_s: speed, load_cpu_s: load, peak_mb: peak } = run;
    return { words, cpu: words / speed, load, peak };
  }

  /**
   * A whole run of our command line.
   * @param {number} threads
   * @param {...string} args
   */
  trainer(threads, ...args) {
    const { python, binaries } = this.options;
    return wholeProcess(python, [join(binaries, "trainer"), ...args, "--threads", String(threads)]);
  }

  /**
   * A whole run of `trainer lemmatize` or `trainer evaluate`.
   * @param {"lemmatize" | "evaluate"} command
   * @param {number} threads
   * @param {Text} text
   * @param {string} [model] Without it, the built-in one.
   * @returns {Figures}
   */
  command(command, threads, { path, words }, model) {
    return { words, ...this.trainer(threads, command, path, ...(model ? ["--model", model] : [])) };
  }

  /**
   * One job of `trainer/examples/speed.rs`. Its `cpu` leaves out loading and reading.
   * @param {string} job
   * @param {string} path
   * @param {string} [model]
   * @returns {Figures}
   */
  library(job, path, model) {
    const program = join(this.options.binaries, "examples/speed");
    return JSON.parse(output([program, job, path, ...(model ? ["--model", model] : [])]));
  }

  /**
   * Trains a model of ours from the start, whatever an interrupted run has left.
   * @param {string} model
   * @param {number} threads
   * @param {...string} args
   * @returns {Figures} Its `words` count each epoch.
   */
  train(model, threads, ...args) {
    rmSync(`${model}.checkpoint`, { force: true });
    const figures = this.trainer(threads, "train", ...args, "--out", model);
    const info = JSON.parse(
      output([join(this.options.binaries, "trainer"), "info", model, "--json"]),
    );
    this.#fresh.add(model);
    return { ...figures, words: info.epochs * info.training_words };
  }

  /** @param {Language} language */
  #modelPath(language) {
    return join(this.options.work, `lemmascope-${language}.safetensors`);
  }

  /**
   * Trains our default model on the peers' words, and keeps it.
   * @param {Language} language
   * @param {number} threads
   */
  trainDefault(language, threads) {
    const [train, dev] = [
      this.treebank("thesis", language, "train"),
      this.treebank("thesis", language, "dev"),
    ];
    const selection = ["--protocol", "thesis", "--limit", String(TRAINING_WORDS)];
    return this.train(this.#modelPath(language), threads, train, "--dev", dev, ...selection);
  }

  /**
   * The file of our default model, which is trained if need be.
   * @param {Language} language
   */
  model(language) {
    const path = this.#modelPath(language);
    if (!this.#isKept("lemmascope", path)) {
      console.error(`Training Lemmascope for ${language}`);
      this.trainDefault(language, 2);
    }
    return path;
  }
}
