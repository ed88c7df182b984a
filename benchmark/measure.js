// Runs contenders in fresh processes, in turns, and takes medians.

import { spawnSync } from "node:child_process";

/**
 * What one run measured, by name: `cpu` and `wall` are seconds, and `peak` is megabytes.
 * @typedef {Record<string, number>} Figures
 */

/** Node cannot ask for a child's CPU time or memory, and the peers need Python anyway. */
const STOPWATCH = `
import json, os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print(json.dumps({"wall": wall, "cpu": cpu, "peak": usage.ru_maxrss * 1024 / 1e6}))
sys.exit(status != 0)
`;

/**
 * @param {string[]} command
 * @returns {string} Its standard output.
 */
export function output([program, ...args]) {
  const env = { ...process.env, PYTHONDONTWRITEBYTECODE: "1" };
  const run = spawnSync(program, args, { encoding: "utf8", env, maxBuffer: 1 << 26 });
  if (run.status === 0) return run.stdout;
  const command = [program, ...args].filter((arg) => arg !== STOPWATCH).join(" ");
  throw new Error(`${command} failed: ${run.error?.message ?? run.stderr.slice(-2000)}`);
}

/**
 * @param {string} python
 * @param {string[]} command
 * @returns {Figures} The `wall`, `cpu` and `peak` of the whole process.
 */
export function wholeProcess(python, command) {
  return JSON.parse(output([python, "-S", "-c", STOPWATCH, ...command]));
}

/**
 * The number that a program printed just before or after some words.
 * @param {string} text
 * @param {RegExp} pattern Its first group is the number.
 */
export function numberIn(text, pattern) {
  const number = Number(pattern.exec(text)?.[1]);
  if (!(number > 0)) throw new Error(`expected ${pattern} in: ${text}`);
  return number;
}

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((one, other) => one - other);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Runs each contender once in each round, so that a busy spell of the machine hits them alike.
 * @template {string} Name
 * @param {number} rounds
 * @param {Record<Name, () => Figures | Promise<Figures>>} contenders
 * @returns {Promise<Record<Name, Figures>>} The median of each figure.
 */
export async function takeTurns(rounds, contenders) {
  const names = /** @type {Name[]} */ (Object.keys(contenders));
  /** @type {Figures[][]} */
  const runs = names.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, name] of names.entries()) runs[index].push(await contenders[name]());
  }
  const medians = runs.map((own) =>
    Object.fromEntries(Object.keys(own[0]).map((key) => [key, median(own.map((run) => run[key]))])),
  );
  return /** @type {Record<Name, Figures>} */ (
    Object.fromEntries(names.map((name, index) => [name, medians[index]]))
  );
}

/**
 * Words per CPU second.
 * @param {Figures} figures
 */
export function rate({ words, cpu }) {
  return words / cpu;
}
