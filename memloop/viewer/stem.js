// Porter's stemmer for English, which the index that `recall` searches also uses.

const endings = (table) => table.split(" ").map((pair) => pair.split(":"));
const DERIVED = endings(
  "ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al entli:ent eli:e ousli:ous ization:ize " +
  "ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al iviti:ive biliti:ble logi:log");
const ADJECTIVAL = endings("icate:ic ative: alize:al iciti:ic ical:ic ful: ness:");
const LAST = endings(
  "al: ance: ence: er: ic: able: ible: ant: ement: ment: ent: ion: ou: ism: ate: iti: ous: ive: ize:");

// "toy" is "cvc". A y is a vowel only after a consonant.
function shapeOf(word) {
  let shape = "";
  for (const letter of word) {
    shape += "aeiou".includes(letter) || (letter === "y" && shape.endsWith("c")) ? "v" : "c";
  }
  return shape;
}

const syllables = (word) => shapeOf(word).split("vc").length - 1;
const endsShort = (word) => shapeOf(word).endsWith("cvc") && !/[wxy]$/.test(word);

function withEndingSwapped(word, table, fewestSyllables) {
  const [ending, swap] = table.find(([candidate]) => word.endsWith(candidate)) ?? [];
  if (!ending) return word;
  const root = word.slice(0, -ending.length);
  const mayGo = syllables(root) >= fewestSyllables && (ending !== "ion" || /[st]$/.test(root));
  return mayGo ? root + swap : word;
}

function withoutInflection(word) {
  const singular = word.replace(/(ss|i)es$|(ss)$|s$/, "$1$2");
  if (singular.endsWith("eed")) return syllables(singular.slice(0, -3)) ? singular.slice(0, -1) : singular;
  const root = singular.replace(/(ed|ing)$/, "");
  if (root === singular || !shapeOf(root).includes("v")) return singular;
  if (/([^aeioulsz])\1$/.test(root)) return root.slice(0, -1);
  return /(at|bl|iz)$/.test(root) || (syllables(root) === 1 && endsShort(root)) ? `${root}e` : root;
}

function porter(word) {
  let root = withoutInflection(word);
  if (root.endsWith("y") && shapeOf(root.slice(0, -1)).includes("v")) root = `${root.slice(0, -1)}i`;
  root = withEndingSwapped(root, DERIVED, 1);
  root = withEndingSwapped(root, ADJECTIVAL, 1);
  root = withEndingSwapped(root, LAST, 2);
  if (root.endsWith("e")) {
    const bare = root.slice(0, -1);
    if (syllables(bare) > 1 || (syllables(bare) === 1 && !endsShort(bare))) root = bare;
  }
  return root.endsWith("ll") && syllables(root) > 1 ? root.slice(0, -1) : root;
}

const stems = new Map();

function stem(word) {
  if (word.length < 3 || word.length > 64) return word;
  if (!stems.has(word)) stems.set(word, porter(word));
  return stems.get(word);
}
