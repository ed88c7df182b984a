// Gathers the results, and writes them as Markdown.

import { availableParallelism, cpus, machine, totalmem, type } from "node:os";

/** For each unit, whether more of it is better. */
const UNITS = {
  "words/CPU s": true,
  "words/s": true,
  "CPU s": false,
  s: false,
  ms: false,
  MB: false,
};

/**
 * Us beside someone else, or beside a limit.
 * @typedef {object} Comparison
 * @property {string} work
 * @property {keyof typeof UNITS} unit
 * @property {number} ours
 * @property {string} beside
 * @property {number} theirs
 * @property {number} [floor] The least ratio that the project accepts.
 */

/**
 * One job by itself. Times are in seconds, and `peak` is in megabytes.
 * @typedef {{ work: string, words?: number, cpu?: number, wall?: number, peak?: number }} Timing
 */

/**
 * How many times better we are.
 * @param {Comparison} comparison
 */
export function ratio({ unit, ours, theirs }) {
  return UNITS[unit] ? ours / theirs : theirs / ours;
}

/**
 * Three digits, since no figure here is steadier than that.
 * @param {number | undefined} value
 */
function rounded(value) {
  return value?.toLocaleString("en", { maximumSignificantDigits: 3 }) ?? "";
}

/**
 * @param {string[]} header
 * @param {string[][]} rows
 */
function table(header, rows) {
  const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |\n`);
  return rows.length > 0 ? `\n${lines.join("")}` : "";
}

export function hardware() {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  return `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${memory}, ${type()} on ${machine()}`;
}

export class Report {
  /** @type {(Comparison & { ratio: number })[]} */
  comparisons = [];
  /** @type {Timing[]} */
  timings = [];

  /**
   * @param {string} hardware
   * @param {number} runs
   */
  constructor(hardware, runs) {
    this.hardware = hardware;
    this.runs = runs;
  }

  /** @param {Comparison} comparison */
  compare(comparison) {
    this.comparisons.push({ ...comparison, ratio: ratio(comparison) });
  }

  /**
   * @param {string} work
   * @param {Omit<Timing, "work">} figures
   */
  time(work, figures) {
    this.timings.push({ work, ...figures });
  }

  markdown() {
    const comparisons = this.comparisons.map(
      ({ work, unit, ours, beside, theirs, ratio, floor }) => [
        work,
        `${rounded(ours)} ${unit}`,
        `${beside}: ${rounded(theirs)}`,
        // Rounded down, so that a near miss never shows as the floor itself.
        `${(Math.floor(ratio * 100 + 1e-9) / 100).toFixed(2)}x`,
        floor ? `${floor}x${ratio < floor ? ", **missed**" : ""}` : "",
      ],
    );
    const timings = this.timings.map(({ work, words, cpu, wall, peak }) => [
      work,
      words?.toLocaleString("en") ?? "",
      ...[words && cpu && words / cpu, cpu, wall, peak].map(rounded),
    ]);
    return [
      `${this.hardware}. Runs behind each median: ${this.runs}.\n`,
      table(["Work", "Lemmascope", "Beside", "Ratio", "Floor"], comparisons),
      table(["Job", "Words", "Words/CPU s", "CPU s", "Wall s", "Peak MB"], timings),
    ].join("");
  }
}
