// Find what `recall` finds. This prepares text as memloop/text/words.py does.

const STOP_WORDS = new Set(memory.search.stopWords);
const UNSPACED = new RegExp(`[${memory.search.unspaced}]+`, "g");
const RUSSIAN_ENDING = new RegExp(memory.search.russianEnding.replace("\\b", "(?![а-я])"), "g");
const STROKED = { đ: "d", ł: "l", ø: "o", ı: "i", ß: "ss" };
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const BEFORE_A_MATCH = 30;
const SHORTEST_START = 3; // of a word, for it to find the words that start with it
const WORTH_OF_A_START = 0.01; // so that they come after every whole word

const STEMS = new Map(Object.entries(memory.search.stems));
const KNOWN_STEMS = new Set(STEMS.values());
const ENDING = /^(.?(e?s|ed|ings?|ers?|ly|ness|ments?|at(e[ds]?|ing|ions?|ors?)|ions?|al|[ai]ble)|e|y)$/;

// Python has stemmed the page's own words. A typed one that is not among them may share a stem with one.
function stem(word) {
  if (STEMS.has(word) || !/^[a-z]+$/.test(word)) return STEMS.get(word) ?? word;
  for (let length = word.length; length >= 3; length -= 1) {
    const root = word.slice(0, length);
    const known = [root, root.replace(/y$/, "i"), `${root}e`].find((each) => KNOWN_STEMS.has(each)) ?? STEMS.get(root);
    if (known && (root === word || ENDING.test(word.slice(length)))) return known;
  }
  return word;
}

function fold(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u200c\u200d]/g, "");
  return bare.replace(/[đłøıß]/g, (letter) => STROKED[letter]).normalize("NFC");
}

// Scripts with no spaces are searched as pairs of characters.
function pairs(run) {
  const count = Math.max(run.length - 1, 1);
  return ` ${Array.from({ length: count }, (_, at) => run.slice(at, at + 2)).join(" ")} `;
}

function tokens(text) {
  const named = fold(text).replace(/\b([cfg])\+\+/g, "$1plusplus ").replace(/\b([cfg])#/g, "$1sharp ");
  return named.replace(RUSSIAN_ENDING, "").replace(UNSPACED, pairs).match(WORD) ?? [];
}

function identifierParts(text) {
  const mixed = (text.match(/[A-Za-z0-9]{3,80}/g) ?? []).filter((word) => !/^([A-Z]?[a-z]+|[A-Z]+|\d+)$/.test(word));
  return mixed.flatMap((word) => word.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g)).map((part) => part.toLowerCase());
}

const wordsOf = (text) => [...tokens(text), ...identifierParts(text)];

// The texts that an item is found by, the likeliest to show first.
function textsOf(item) {
  if (item.kind === "session") {
    return [item.text, ...item.passages.map((passage) => passage.text), item.branch, ...item.files];
  }
  const reasons = (item.history ?? []).filter(({ detail }) => detail).map(({ action, detail }) => `${action}: ${detail}`);
  const heading = item.author ? [] : [item.section];
  return [inContext(item), ...reasons, ...heading, ...(item.tags ?? []), ...(item.anchors ?? [])];
}

const prepared = new Map();

function preparedFor(item) {
  if (!prepared.has(item)) {
    const texts = textsOf(item);
    const words = [...new Set(wordsOf([...new Set(texts.join("\n").split(/\s+/))].join(" ")))];
    prepared.set(item, { folded: texts.map(fold), words: ` ${words.join(" ")}`, stems: new Set(words.map(stem)) });
  }
  return prepared.get(item);
}

// A little at a time, so that the first keystroke does not have to wait for it.
function prepareWhileIdle(items) {
  const deadline = performance.now() + 15;
  while (items.length && performance.now() < deadline) preparedFor(items.pop());
  if (items.length) setTimeout(prepareWhileIdle, 0, items);
}

function hasPhrases(item, phrases) {
  const own = preparedFor(item);
  if (!phrases.every((phrase) => phrase.trim().split(" ").every((word) => own.stems.has(word)))) return false;
  if (phrases.length) own.inOrder ??= ` ${tokens(textsOf(item).join("\n")).map(stem).join(" ")} `;
  return phrases.every((phrase) => own.inOrder.includes(phrase));
}

function parseQuery(typed) {
  const every = wordsOf(typed);
  const telling = every.filter((word) => !STOP_WORDS.has(word));
  const quoted = [...typed.matchAll(/["“]([^"”]+)["”]/g)].map((found) => tokens(found[1]).map(stem).join(" "));
  const pieces = fold(typed).split(/[\s"]+/).filter(Boolean);
  return {
    stems: new Set((telling.length ? telling : every).map(stem)),
    starts: telling.filter((word) => word.length >= SHORTEST_START && /^\p{L}+$/u.test(word)),
    path: pieces.length === 1 && /\w\/\S*\.\w/.test(pieces[0]) && pieces[0],
    phrases: quoted.filter(Boolean).map((phrase) => ` ${phrase} `),
    pieces,
    id: typed.trim().replace(/^\[|\]$/g, ""),
  };
}

// Best first: an id, then those with the quoted phrases, then by the rarity of the words shared.
function search(items, query) {
  if (!query.pieces.length) return items.map((item) => ({ item }));
  const has = (item, piece) => preparedFor(item).folded.some((text) => text.includes(piece));
  // A path is one thing, and its folders' names say nothing apart from it.
  if (query.path) return items.filter((item) => has(item, query.path)).map((item) => ({ item }));
  const rarity = new Map([...query.stems].map((word) => {
    const having = items.filter((item) => preparedFor(item).stems.has(word)).length;
    return [word, Math.log(1 + items.length / (having || 1))];
  }));
  const scored = items.map((item) => {
    const { stems: own, words } = preparedFor(item);
    const forStarts = WORTH_OF_A_START * query.starts.filter((start) => words.includes(` ${start}`)).length;
    return {
      item,
      hasId: query.id.length >= 4 && /\d/.test(query.id) && item.id.startsWith(query.id),
      lacksPhrase: !hasPhrases(item, query.phrases),
      isWithdrawn: ["superseded", "retracted"].includes(item.status),
      score: [...rarity].reduce((sum, [word, worth]) => sum + (own.has(word) ? worth : 0), forStarts),
    };
  });
  const found = scored.filter(({ hasId, score }) => hasId || score).sort((a, b) =>
    b.hasId - a.hasId || a.lacksPhrase - b.lacksPhrase || a.isWithdrawn - b.isWithdrawn || b.score - a.score);
  if (found.length) return found;
  const hasPieces = (item) => query.pieces.every((piece) => has(item, piece));
  const isByAuthor = (item) => fold(item.author ?? "").split(" <")[0] === query.pieces.join(" ");
  return items.filter((item) => hasPieces(item) || isByAuthor(item)).map((item) => ({ item }));
}

// The item's own words that the query found it by, folded; or else the pieces of the query itself.
function matchingWords(item, query) {
  const isMatch = (word) => query.stems.has(stem(word)) || query.starts.some((start) => word.startsWith(start));
  const found = query.path ? [] : preparedFor(item).words.split(" ").filter((word) => word && isMatch(word));
  return found.length ? found : query.pieces;
}

// The number of the item's text that has most of the words; -1 if none has any.
function bestText(item, words) {
  const counts = preparedFor(item).folded.map((text) => new Set(words.filter((word) => text.includes(word)).map(stem)).size);
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  // A session's title repeats its first prompt, which is the better place to open it at.
  const inPassage = item.kind === "session" ? counts.indexOf(most, 1) : -1;
  return most ? (inPassage > 0 ? inPassage : counts.indexOf(most)) : -1;
}

// A text in pieces, of which every second is a match.
function splitAtMatches(text, words) {
  const wanted = new Set(words);
  const pieces = [""];
  const hasWord = (word) => words.some((each) => fold(word).includes(each));
  const isWhole = (word) => hasWord(word) && wordsOf(word).some((part) => wanted.has(part));
  const parts = text.split(/([\p{L}\p{N}\p{M}]+)/u);
  const matches = parts.some(isWhole) ? isWhole : hasWord;
  for (const [at, part] of parts.entries()) {
    if (at % 2 && matches(part)) pieces.push(part, "");
    else pieces[pieces.length - 1] += part;
  }
  return pieces;
}

const marked = (pieces) => pieces.map((piece, at) => (at % 2 ? html("mark", {}, piece) : piece));

function markWithin(element, words) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  nodes.forEach((node) => node.replaceWith(...marked(splitAtMatches(node.data, words.flatMap(inLetters)))));
}

const inLetters = (piece) => piece.match(WORD)?.slice(-2) ?? [];

// The part of the item that matched, with the matching words marked.
function matchingPart(item, query) {
  const words = matchingWords(item, query);
  const text = textsOf(item)[bestText(item, words)];
  if (!text) return item.kind !== "session" && oneLine(item, 300);
  const [before, ...rest] = splitAtMatches(text, words.flatMap(inLetters));
  const opening = before.length > 2 * BEFORE_A_MATCH && rest.length ? `…${before.slice(-BEFORE_A_MATCH)}` : before;
  let room = 300;
  const kept = [opening, ...rest].map((piece) => {
    const part = piece.replace(/\s+/g, " ").slice(0, Math.max(room, 0));
    room -= part.length;
    return part;
  });
  return marked(kept.slice(0, kept.findLastIndex(Boolean) + 1));
}
