// Connects the page's controls to the engine, and the engine's results to the page.

import { download, messageOf } from "../api/files.js";
import { findAdapter } from "../api/gpu.js";
import { fillDetail } from "./detail.js";
import { byId, count, element } from "./dom.js";
import { Engine } from "./engine.js";
import { WordList } from "./words.js";

/** @import { Analysis, Info, Progress } from "../api/types.js" */
/** @import { Result } from "./backend.js" */
/** @import { Choice } from "./engine.js" */
/** @import { Card } from "./words.js" */

/** @typedef {{ text: string, word?: string }} Example A text, and the word to look at. */
/** @typedef {{ file: string, name: string, description?: string, examples?: Example[] }} Entry */

const MAX_LENGTH = 20_000;
const MANIFEST = new URL("../models/manifest.json", import.meta.url);
const DEVICE_NAMES = { cpu: "the CPU", webgpu: "WebGPU" };
const GPU_STARTING = "Starting WebGPU. The CPU answers until it is ready.";
const ADAPTER_NOTES = {
  hardware: "",
  software: "WebGPU is emulated here, so it is very slow.",
  none: isSecureContext ? "This browser offers no WebGPU." : "WebGPU needs HTTPS or localhost.",
};

const text = byId("text", HTMLTextAreaElement);
const picker = byId("model", HTMLSelectElement);
const radios = { cpu: byId("cpu", HTMLInputElement), webgpu: byId("webgpu", HTMLInputElement) };
const results = byId("results", HTMLElement);
const status = byId("status", HTMLElement);
const deviceNote = byId("device-note", HTMLElement);
const detail = byId("detail", HTMLElement);
const words = new WordList(byId("words", HTMLElement), showDetail);

/** @type {Entry[]} */
let entries = [];
/** @type {Engine | undefined} */
let engine;
/** @type {Info} */
let info;
/** @type {Analysis | undefined} */
let selected;
/** @type {keyof typeof ADAPTER_NOTES} */
let adapter = "none";
/** @type {Choice} */
let choice = "cpu";

/**
 * Shows a message above the results, or hides it when it is empty.
 * @param {"length-notice" | "gpu-notice" | "failure"} id
 * @param {string} message
 */
function notify(id, message) {
  const notice = byId(id, HTMLElement);
  notice.textContent = message;
  notice.hidden = !message;
}

function analyzeText() {
  const { length } = text.value;
  const isTooLong = length > MAX_LENGTH;
  const advice = `This text has ${count(length, "character")}, and the page takes ${count(MAX_LENGTH, "character")}. Shorten it, or give it to “trainer lemmatize”.`;
  notify("length-notice", isTooLong ? advice : "");
  byId("length", HTMLElement).textContent =
    `${length.toLocaleString("en")} of ${count(MAX_LENGTH, "character")}`;
  results.setAttribute("aria-busy", String(Boolean(engine)));
  engine?.analyze(isTooLong ? "" : text.value);
}

/** @param {Result} result */
function showResult({ device, sentences, remaining, computed, milliseconds }) {
  words.show(sentences, info);
  const shown = sentences.reduce((sum, { tokens }) => sum + tokens.length, 0);
  const parts = [`${count(shown, "word")} on ${DEVICE_NAMES[device]}`];
  const time = `${Math.round(milliseconds).toLocaleString("en")} ms`;
  if (remaining > 0) parts.push(`${remaining.toLocaleString("en")} to go`);
  else if (computed > 0) parts.push(computed === shown ? time : `${computed} redone in ${time}`);
  status.textContent = parts.join(" · ");
  results.dataset.device = device;
  results.setAttribute("aria-busy", String(remaining > 0));
  if (device === "webgpu") {
    radios.webgpu.checked = true;
    deviceNote.textContent = ADAPTER_NOTES[adapter];
  }
}

/** @param {Card | undefined} card */
async function showDetail(card) {
  if (card?.analysis === selected) return;
  selected = card?.analysis;
  if (!card) return detail.replaceChildren();
  // This fails only when the engine has closed, and that has been reported.
  const heatmaps = await engine?.heatmaps(card.analysis.traces).catch(() => undefined);
  if (heatmaps && card.analysis === selected) {
    fillDetail(detail, card.token.form, card.analysis, heatmaps, info);
  }
}

/** @param {Progress} progress */
function showProgress({ loaded, total }) {
  const share = total
    ? `${Math.round((100 * loaded) / total)}%`
    : `${(loaded / 1e6).toFixed(1)} MB`;
  status.textContent = `Loading the model… ${share}`;
}

/** @param {Info} loaded */
function showInfo(loaded) {
  info = loaded;
  const size = `${count(info.parameters, "parameter")}, trained on ${count(info.trainingWords, "word")}.`;
  byId("model-size", HTMLElement).textContent = size;
  byId("credit", HTMLElement).textContent = info.credit ?? "Not stated";
  byId("licence", HTMLElement).textContent = info.licence ?? "Not stated";
  byId("about", HTMLElement).hidden = false;
}

/** @param {string} message */
function showFailure(message) {
  engine = undefined;
  notify("failure", message);
  status.textContent = "No model is loaded. Reload the page to try again.";
  deviceNote.textContent = "";
  results.setAttribute("aria-busy", "false");
  words.show([], info);
}

/** @param {string} reason */
function showGpuFailure(reason) {
  choice = "cpu";
  radios.cpu.checked = true;
  deviceNote.textContent = ADAPTER_NOTES[adapter];
  notify("gpu-notice", `WebGPU failed, so the CPU has taken over. The cause: ${reason}`);
}

/** @param {number} milliseconds */
function showGpuTooSlow(milliseconds) {
  deviceNote.textContent = `WebGPU takes ${Math.round(milliseconds).toLocaleString("en")} ms a sentence here, so the CPU answers.`;
}

/** @param {Choice} chosen */
function chooseDevice(chosen) {
  choice = chosen;
  radios[choice === "webgpu" ? "webgpu" : "cpu"].checked = true;
  notify("gpu-notice", "");
  deviceNote.textContent = engine && choice === "webgpu" ? GPU_STARTING : ADAPTER_NOTES[adapter];
  engine?.use(choice);
}

/** @param {Example} example */
function chooseExample(example) {
  text.value = example.text;
  words.aimAt(example.text.indexOf(example.word ?? ""));
  analyzeText();
}

function loadModel() {
  const entry = entries[picker.selectedIndex];
  const isExample = entries.some(({ examples }) =>
    examples?.some((own) => own.text === text.value),
  );
  if (entry.examples?.[0] && (isExample || !text.value)) chooseExample(entry.examples[0]);
  notify("failure", "");
  status.textContent = "Loading the model…";
  byId("about", HTMLElement).hidden = true;
  byId("model-name", HTMLElement).textContent = entry.name;
  byId("model-description", HTMLElement).textContent = entry.description ?? "";
  const buttons = (entry.examples ?? []).map((example) => {
    const button = element("button", "", example.word ?? example.text);
    button.title = example.text;
    button.addEventListener("click", () => chooseExample(example));
    return button;
  });
  byId("examples", HTMLElement).replaceChildren(...buttons);

  engine?.close();
  engine = new Engine(new URL(entry.file, MANIFEST).href, {
    onProgress: showProgress,
    onLoad: showInfo,
    onResult: showResult,
    onGpuFailure: showGpuFailure,
    onGpuTooSlow: showGpuTooSlow,
    onFailure: showFailure,
  });
  analyzeText();
  if (choice !== "cpu") chooseDevice(choice);
}

async function start() {
  try {
    entries = JSON.parse(new TextDecoder().decode(await download(MANIFEST))).models;
    if (!entries?.length) throw new Error("it lists no models");
  } catch (error) {
    return showFailure(`Cannot load ${MANIFEST}: ${messageOf(error)}`);
  }
  picker.append(...entries.map(({ name, file }) => new Option(name, file)));
  loadModel();

  adapter = await findAdapter();
  radios.webgpu.disabled = adapter === "none";
  deviceNote.textContent = ADAPTER_NOTES[adapter];
  if (adapter === "hardware") chooseDevice("auto");
}

text.addEventListener("input", () => {
  words.aimAt(text.selectionEnd - 1);
  analyzeText();
});
picker.addEventListener("change", loadModel);
// A click also reaches the button that is checked already, and so calls off a trial of the GPU.
radios.cpu.addEventListener("click", () => chooseDevice("cpu"));
radios.webgpu.addEventListener("change", () => chooseDevice("webgpu"));
start();
