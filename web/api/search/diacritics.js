// Spells a word as it is typed on a keyboard that lacks its accents.

/** Letters whose stroke or shape Unicode does not count as a mark. */
const PLAIN = new Map(
  Object.entries({ đ: "d", ł: "l", ø: "o", ı: "i", ß: "ss", æ: "ae", œ: "oe" }),
);
const STROKED = new RegExp(`[${[...PLAIN.keys()].join("")}]`, "g");

/** In scripts such as Devanagari the marks are vowels, without which words would merge. */
const ACCENTED = /([\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Arabic}])\p{Mn}+/gu;

/** Every Cyrillic keyboard has й, which nobody types as и. */
const SHORT_I = "й".normalize("NFD");

/**
 * @param {string} word In small letters.
 * @returns {string}
 */
export function withoutDiacritics(word) {
  return word
    .normalize("NFD")
    .replace(ACCENTED, (marked, letter) => (marked === SHORT_I ? marked : letter))
    .replace(STROKED, (letter) => PLAIN.get(letter) ?? letter)
    .normalize("NFC");
}
