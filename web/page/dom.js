// Small helpers for building the page. Strings always become text, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * An element of index.html.
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new TypeError(`The page has no ${kind.name} #${id}.`);
  return found;
}

/**
 * A probability as a bar and a percentage.
 * @param {number} probability
 */
export function meter(probability) {
  const bar = element("span", "bar");
  bar.style.setProperty("--share", String(probability));
  const percent = element("span", "percent", `${Math.round(100 * probability)}%`);
  return element("span", "meter", bar, percent);
}

/**
 * A part of speech, in a hue of its own.
 * @param {string} tag
 * @param {string[]} tags All those of the model.
 */
export function tagPill(tag, tags) {
  const goldenAngle = 137.5;
  const pill = element("span", "upos", tag);
  pill.style.setProperty("--hue", String(goldenAngle * tags.indexOf(tag)));
  return pill;
}

/**
 * @param {import("../api/types.js").Analysis} analysis
 * @returns {string[]} Pairs such as `Number=Plur`.
 */
export function featuresOf({ feats }) {
  return feats && feats !== "_" ? feats.split("|") : [];
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
