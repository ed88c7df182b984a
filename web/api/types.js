// The data that crosses between JavaScript and the model.

/** @typedef {"cpu" | "webgpu"} Device */
/** @typedef {"lemma" | "autoencode" | "pos"} Task */

/**
 * @typedef {object} Token
 * @property {string} form The word as typed.
 * @property {number} start Where it starts, in UTF-16 code units, as `String.slice` counts.
 * @property {number} end Where it ends.
 */

/**
 * What the model says about one word. A task that it did not learn gives `null`.
 * @typedef {object} Analysis
 * @property {string | null} lemma The dictionary form.
 * @property {string | null} upos The part of speech.
 * @property {string | null} feats Morphological features as CoNLL-U writes them, `_` for none.
 * @property {string | null} autoencoding The form as the auto-encoder spells it, if asked for.
 * @property {number} confidence The probability that the lemma is right.
 * @property {boolean} known Whether training saw this form.
 * @property {"decoder" | "editor" | "lexicon" | "override" | "copy"} origin What chose the lemma.
 * @property {{ lemma: string, confidence: number }[]} alternatives Other lemmas, likeliest first.
 * @property {Trace[]} traces The attention of each task, if asked for.
 */

/** @typedef {Token & Analysis} Word */

/**
 * Where one head of the network looked while it wrote its output.
 * @typedef {object} Trace
 * @property {Task} task
 * @property {string} output For the lemma, the decoder's own spelling, whatever the `origin`.
 * @property {string[]} source A label for each position that the head could attend to.
 * @property {{ symbol: string, probability: number, attention: number[] }[]} steps
 */

/**
 * The optional parts of an analysis. They never change the lemma or the tag.
 * @typedef {object} Options
 * @property {boolean} [autoencode] Also run the auto-encoder.
 * @property {boolean} [attention] Record traces. This implies `autoencode`.
 * @property {number} [alternatives] How many other lemmas to offer, at most.
 */

/**
 * @typedef {object} Info
 * @property {string | null} language
 * @property {string | null} credit Whose data the model learned from.
 * @property {string | null} licence
 * @property {number} trainingWords
 * @property {number} parameters
 * @property {Task[]} tasks
 * @property {string[]} tags
 */

/**
 * @typedef {object} Progress
 * @property {number} loaded Bytes of the model file so far.
 * @property {number | null} total Its size, if the server tells.
 */

/**
 * The class of `web/src/model.rs`.
 * @typedef {object} WasmModel
 * @property {() => Info} info
 * @property {(text: string) => Token[][]} split
 * @property {(sentences: string[][], options: Options) => Promise<Analysis[][]>} analyze
 * @property {(sentences: string[][], options: Options) => Analysis[][]} analyzeNow
 * @property {() => void} free
 */

/**
 * The exports of a WebAssembly bundle. Only the WebGPU one has `Gpu` and `Model.onGpu`.
 * @typedef {object} Bundle
 * @property {{ onCpu(bytes: Uint8Array): WasmModel, onGpu(bytes: Uint8Array, gpu: unknown): WasmModel }} Model
 * @property {{ open(): Promise<unknown>, useFusedKernels(isFused: boolean): void }} Gpu
 * @property {(trace: Trace) => string} heatmap
 * @property {(listener: (message: string) => void) => void} onPanic
 */

export {};
