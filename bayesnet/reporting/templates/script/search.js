// Reading a search. An item's whole name means that item alone; any other word is looked for in the row.
const SEPARATOR = /[\s,;-]/;

function folded(text) {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/\s+/g, " ");
}

// Names may hold spaces and dashes themselves, so the longest name that fits is taken first.
function readSearch(query, knownNames) {
  const names = [];
  const words = [];
  let rest = folded(query);
  while (rest) {
    const fits = knownNames.filter(
      (name) => name && rest.startsWith(name) && SEPARATOR.test(rest[name.length] ?? " "),
    );
    const name = fits.sort((a, b) => b.length - a.length)[0];
    const word = name ?? rest.split(SEPARATOR)[0];
    if (word) (name ? names : words).push(word);
    rest = rest.slice(word.length || 1);
  }
  // A number is matched whole: "2_1" is not a part of "Q2_10".
  const pattern = (word) =>
    new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + (/\d$/.test(word) ? "(?!\\d)" : ""));
  return { names, patterns: words.map(pattern) };
}
