// Find what `recall` finds. This prepares text as memloop/text/words.py does.

const STOP_WORDS = new Set(memory.search.stopWords);
const UNSPACED = new RegExp(`[${memory.search.unspaced}]+`, "g");
const RUSSIAN_ENDING = new RegExp(memory.search.russianEnding.replace("\\b", "(?![а-я])"), "g");
const STROKED = { đ: "d", ł: "l", ø: "o", ı: "i", ß: "ss" };
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const BEFORE_A_MATCH = 40;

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
    const text = textsOf(item).join("\n");
    const inOrder = wordsOf(text).map(stem);
    prepared.set(item, { folded: fold(text), inOrder: ` ${inOrder.join(" ")} `, stems: new Set(inOrder) });
  }
  return prepared.get(item);
}

function parseQuery(typed) {
  const every = wordsOf(typed);
  const telling = every.filter((word) => !STOP_WORDS.has(word));
  const quoted = [...typed.matchAll(/["“]([^"”]+)["”]/g)].map((found) => tokens(found[1]).map(stem).join(" "));
  return {
    stems: new Set((telling.length ? telling : every).map(stem)),
    phrases: quoted.filter(Boolean).map((phrase) => ` ${phrase} `),
    pieces: fold(typed).split(/[\s"]+/).filter(Boolean),
    id: typed.trim().replace(/^\[|\]$/g, ""),
  };
}

// Best first: an id, then those with the quoted phrases, then by the rarity of the words shared.
function search(items, query) {
  if (!query.pieces.length) return items.map((item) => ({ item }));
  const rarity = new Map([...query.stems].map((word) => {
    const having = items.filter((item) => preparedFor(item).stems.has(word)).length;
    return [word, Math.log(1 + items.length / (having || 1))];
  }));
  const scored = items.map((item) => {
    const { stems: own, inOrder } = preparedFor(item);
    return {
      item,
      hasId: query.id.length >= 4 && /\d/.test(query.id) && item.id.startsWith(query.id),
      lacksPhrase: !query.phrases.every((phrase) => inOrder.includes(phrase)),
      isWithdrawn: ["superseded", "retracted"].includes(item.status),
      score: [...rarity].reduce((sum, [word, worth]) => sum + (own.has(word) ? worth : 0), 0),
    };
  });
  const found = scored.filter(({ hasId, score }) => hasId || score).sort((a, b) =>
    b.hasId - a.hasId || a.lacksPhrase - b.lacksPhrase || a.isWithdrawn - b.isWithdrawn || b.score - a.score);
  if (found.length) return found;
  const hasPieces = (item) => query.pieces.every((piece) => preparedFor(item).folded.includes(piece));
  const isByAuthor = (item) => fold(item.author ?? "").split(" <")[0] === query.pieces.join(" ");
  return items.filter((item) => hasPieces(item) || isByAuthor(item)).map((item) => ({ item }));
}

// The part of the item that matched, with the matching words marked.
function matchingPart(item, query) {
  const isMatch = (word) =>
    wordsOf(word).some((part) => query.stems.has(stem(part))) || query.pieces.some((piece) => fold(word) === piece);
  const hasPiece = (word) => query.pieces.some((piece) => fold(word).includes(piece));
  for (const matches of [isMatch, hasPiece]) {
    for (const text of textsOf(item)) {
      const first = [...text.matchAll(WORD)].find((found) => matches(found[0]));
      if (!first) continue;
      const start = first.index > 2 * BEFORE_A_MATCH ? first.index - BEFORE_A_MATCH : 0;
      const pieces = text.slice(start, start + 300).replace(/\s+/g, " ").split(/([\p{L}\p{N}\p{M}]+)/u);
      return [start > 0 && "…", pieces.map((piece, at) => (at % 2 && matches(piece) ? html("mark", {}, piece) : piece))];
    }
  }
  return oneLine(item, 300);
}
