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
 * Every hypothesis that the beam held while the lemma decoder spelled one word.
 * @typedef {object} SearchTree
 * @property {string[]} source A label for each position that the decoder could attend to.
 * @property {SearchNode[]} nodes The first is the root. A parent comes before its children.
 * @property {number} best The node that ends the winning hypothesis.
 */

/**
 * @typedef {object} SearchNode
 * @property {number | null} parent
 * @property {string} symbol What it adds to its parent.
 * @property {number} probability Of all the symbols from the root to here.
 * @property {string | null} output What it spells, if it is finished.
 * @property {Outlook | null} next The decoder's opinion on the next symbol, unless it is finished.
 */

/**
 * @typedef {object} Outlook
 * @property {number[]} attention
 * @property {number | null} copy The share that the gate gives to copying, if there is a gate.
 * @property {{ symbol: string, probability: number, copied: number }[]} candidates The likeliest
 *   symbols. `copied` is the part of the probability that comes from copying.
 */

/**
 * The optional parts of an analysis. They never change which lemma or tag wins.
 * @typedef {object} Options
 * @property {boolean} [autoencode] Also run the auto-encoder.
 * @property {boolean} [attention] Record traces. This implies `autoencode`.
 * @property {number} [alternatives] How many other lemmas to offer, at most.
 * @property {boolean} [markup] Keep the treebank's marks in lemmas, as in Finnish `aamu#pala`.
 */

/**
 * A correction that overrules the model. With a tag, it applies where that tag is predicted.
 * @typedef {{ form: string, lemma: string, upos?: string | null }} Override
 */

/** @typedef {Override[] | Record<string, string>} Overrides A list, or a lemma for each form. */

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
 * @property {(forms: string[], word: number, forced: string[]) => SearchTree | null} decode
 * @property {(word: string) => string} fold
 * @property {(overrides: Override[]) => void} setOverrides
 * @property {() => void} free
 */

/**
 * The class of `web/src/document.rs`.
 * @typedef {object} WasmDocument
 * @property {() => number} remaining
 * @property {(model: WasmModel, words: number) => void} advance
 * @property {(model: WasmModel, forms: string[]) => void} revisit
 * @property {(limit: number) => unknown} doubts
 * @property {(format: string, separator: string) => string} write
 */

/**
 * The exports of a WebAssembly bundle. Only the WebGPU one has `Gpu` and `Model.onGpu`.
 * @typedef {object} Bundle
 * @property {{ onCpu(bytes: Uint8Array): WasmModel, onGpu(bytes: Uint8Array, gpu: unknown): WasmModel }} Model
 * @property {{ open(): Promise<unknown>, useFusedKernels(isFused: boolean): void }} Gpu
 * @property {new (model: WasmModel, name: string, text: string) => WasmDocument} Document
 * @property {(trace: Trace) => string} heatmap
 * @property {(form: string, traces: Trace[]) => string} poster
 * @property {(cells: string[]) => string} tableRow
 * @property {(listener: (message: string) => void) => void} onPanic
 */

export {};
