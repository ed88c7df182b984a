// Shows one split and one language at a time, and runs the table of errors.

/**
 * @typedef {Record<string, string | number>} Mistake
 * @typedef {{ sheet: string, split: string, system: string, total: number, rows: Mistake[] }} List
 */

const PAGE = 25;

/** @type {(selector: string) => HTMLElement[]} */
const all = (selector) => Array.from(document.querySelectorAll(selector));
const chooser = /** @type {HTMLSelectElement} */ (all("#sheet")[0]);
const errors = all("#errors").map(errorTable)[0];

function show() {
  const split = all("#split :checked")[0]?.getAttribute("value");
  /** @type {(place: { split?: string, sheet?: string }) => boolean} */
  const isChosen = (place) =>
    (!split || (place.split ?? split) === split) &&
    (place.sheet ?? chooser.value) === chooser.value;
  for (const part of all("[data-split], [data-sheet]")) part.hidden = !isChosen(part.dataset);
  errors?.(isChosen);
}

for (const control of all("#sheet, #split")) control.addEventListener("change", show);
for (const link of all("[data-choose]")) {
  link.addEventListener("click", () => {
    chooser.value = link.dataset.choose ?? "";
    show();
  });
}
show();

/**
 * Makes the table work, and returns the function that chooses its lists.
 * @param {HTMLElement} card
 * @returns {(isChosen: (list: List) => boolean) => void}
 */
function errorTable(card) {
  /** @type {List[]} */
  const lists = JSON.parse(card.querySelector("script")?.textContent ?? "[]");
  const form = /** @type {HTMLFormElement} */ (all("#filters")[0]);
  const menus = Array.from(form.querySelectorAll("select"));
  const headings = all("#errors [data-key]");
  const [body, found, more] = ["#errors tbody", "#found", "#more"].map((own) => all(own)[0]);
  const { compare } = new Intl.Collator();
  /** @type {(text: unknown) => string} */
  const fold = (text) => String(text).normalize().toLowerCase();
  /** @type {Mistake[]} */
  let rows = [];
  let [key, direction, shown, leftOut] = ["count", -1, PAGE, 0];

  /** @type {(left: Mistake, right: Mistake) => number} */
  const order = ({ [key]: left }, { [key]: right }) =>
    direction * (typeof left === "number" ? left - Number(right) : compare(left, String(right)));

  /** @param {Mistake} row */
  function toRow(row) {
    const line = document.createElement("tr");
    for (const { className, dataset } of headings) {
      const value = row[dataset.key ?? ""];
      const textContent = dataset.key === "confidence" ? Number(value).toFixed(2) : value;
      Object.assign(line.insertCell(), { className, textContent });
    }
    const word = Object.assign(document.createElement("mark"), { textContent: row.form });
    const context = Object.assign(line.insertCell(), { className: "text context", dir: "auto" });
    context.append(`${row.before} `, word, ` ${row.after}`);
    return line;
  }

  function draw(limit = PAGE) {
    shown = limit;
    const text = fold(new FormData(form).get("text")).trim();
    const matches = rows
      .filter((row) => menus.every(({ name, value }) => !value || row[name] === value))
      .filter((row) => [row.form, row.lemma, row.answer].some((own) => fold(own).includes(text)))
      .sort(order);
    body.replaceChildren(...matches.slice(0, shown).map(toRow));
    more.hidden = matches.length <= shown;
    found.textContent = `${matches.length} of ${rows.length} distinct errors`;
    if (leftOut) found.textContent += `; the CSV file has ${leftOut} more`;
    for (const heading of headings) {
      const sort = direction > 0 ? "ascending" : "descending";
      heading.ariaSort = heading.dataset.key === key ? sort : null;
    }
  }

  for (const heading of headings) {
    heading.addEventListener("click", () => {
      const own = heading.dataset.key ?? "";
      const first = heading.classList.contains("text") ? 1 : -1;
      [key, direction] = [own, own === key ? -direction : first];
      draw();
    });
  }
  form.addEventListener("input", () => draw());
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => draw(4 * shown));

  return (isChosen) => {
    const chosen = lists.filter(isChosen);
    rows = chosen.flatMap(({ system, rows }) =>
      rows.map((row) => ({ ...row, system, subset: String(row.subset).replace(/_.*/, "") })),
    );
    leftOut = chosen.reduce((sum, list) => sum + list.total, 0) - rows.length;
    for (const menu of menus) {
      const values = new Set(rows.map((row) => String(row[menu.name])).filter(Boolean));
      const before = menu.value;
      menu.length = 1;
      menu.append(...[...values].sort(compare).map((value) => new Option(value, value)));
      menu.value = values.has(before) ? before : "";
    }
    draw();
  };
}
