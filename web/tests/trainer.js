// The real command line, whose answers the browser must repeat.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const { TRAINER } = process.env;
assert.ok(TRAINER, "set TRAINER to the path of the trainer binary, as scripts/test does");

/** Runs it on the CPU, and returns its output. */
export function run(parameters, input) {
  return execFileSync(TRAINER, [...parameters, "--device", "cpu"], {
    input,
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** The words of a text as `trainer lemmatize` gives them, with UTF-16 offsets. */
export function lemmatize(model, text) {
  const output = run(["lemmatize", "--model", model, "--input", "text", "--format", "jsonl"], text);
  return output
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).words);
}

/** Trains a model small enough for a software GPU, and returns its path. */
export function trainTinyModel(folder, preset) {
  const sentences = ["cat", "dog", "bird", "lamp", "frog", "hen"].flatMap((noun) =>
    ["walk", "jump", "look", "sail"].map(
      (verb) =>
        `1\tThe\tthe\tDET\t_\t_\t_\t_\t_\t_\n` +
        `2\t${noun}s\t${noun}\tNOUN\t_\tNumber=Plur\t_\t_\t_\t_\n` +
        `3\t${verb}ed\t${verb}\tVERB\t_\tTense=Past\t_\t_\t_\t_\n\n`,
    ),
  );
  const corpus = join(folder, "corpus.conllu");
  const model = join(folder, `${preset}.safetensors`);
  writeFileSync(corpus, sentences.join(""));
  const config = "trainer/tests/fixtures/tiny.toml";
  run(["train", corpus, "--out", model, "--preset", preset, "--config", config, "--epochs", "40"]);
  return model;
}
