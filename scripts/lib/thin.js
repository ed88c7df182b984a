// Thins out a corpus for the small teaching models. They read each word anew, and would spend
// their few minutes on *the*, so most occurrences of easy words lose their annotation. Every word
// still serves as context.

/** Of a form's n occurrences with one lemma, this many times √n are kept. */
const QUOTAS = { ambiguous: 12, inflected: 4, plain: 1 };
/** A lemma that a form has less often than this is probably a slip. */
const MIN_READING = 5;

/**
 * @param {string} conllu
 * @returns {string}
 */
export function thin(conllu) {
  const rows = conllu.split("\n").map((line) => line.split("\t"));
  /** @type {Map<string, Map<string, string[][]>>} The rows of each form, by lemma. */
  const forms = new Map();
  for (const row of rows.filter(([id]) => /^\d+$/.test(id))) {
    const [form, lemma] = [row[1].toLowerCase(), row[2].toLowerCase()];
    const readings = forms.get(form) ?? new Map();
    if (!readings.has(lemma)) readings.set(lemma, []);
    readings.get(lemma).push(row);
    forms.set(form, readings);
  }
  for (const [form, readings] of forms) {
    const isAmbiguous =
      [...readings.values()].filter(({ length }) => length >= MIN_READING).length > 1;
    for (const [lemma, own] of readings) {
      const quota = QUOTAS[isAmbiguous ? "ambiguous" : lemma === form ? "plain" : "inflected"];
      const stride = Math.ceil(Math.sqrt(own.length) / quota);
      own.forEach((row, index) => index % stride === 0 || row.fill("_", 2, 6));
    }
  }
  return rows.map((row) => row.join("\t")).join("\n");
}
