// Find what `recall` finds. This prepares text as memloop/text/words.py does.

const STOP_WORDS = new Set(memory.search.stopWords);
const UNSPACED = new RegExp(`[${memory.search.unspaced}]+`, "g");
const RUSSIAN_ENDING = new RegExp(memory.search.russianEnding.replace("\\b", "(?![а-я])"), "g");
const STROKED = { đ: "d", ł: "l", ø: "o", ı: "i", ß: "ss" };
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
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
  while (items.length && performance.now() < deadline) {
    const item = items.pop();
    (item.kind === "session" ? tallied : preparedFor)(item);
  }
  if (items.length) setTimeout(prepareWhileIdle, 0, items);
}

function hasPhrases(item, phrases) {
  const own = preparedFor(item);
  if (!phrases.every((phrase) => phrase.trim().split(" ").every((word) => own.stems.has(word)))) return false;
  if (phrases.length) own.inOrder ??= ` ${tokens(textsOf(item).join("\n")).map(stem).join(" ")} `;
  return phrases.every((phrase) => own.inOrder.includes(phrase));
}

// A path as people paste one, with `./`, lines or a function; then each shorter ending of it that still has a folder.
function pathsIn(piece) {
  const folders = piece.replaceAll("\\", "/").replace(/(\.\w+)[:#][^/]*$/, "$1").split("/").filter((part) => !/^\.*$/.test(part));
  if (folders.length < 2 || !/\.\w/.test(folders.at(-1))) return [];
  return folders.slice(0, -1).map((_, at) => folders.slice(at).join("/"));
}

function parseQuery(typed) {
  const bare = typed.replace(/(\.\w+)(:\d+(-\d+)?)+/g, "$1");
  const every = wordsOf(bare);
  const telling = every.filter((word) => !STOP_WORDS.has(word));
  const asPhrases = (texts) => texts.map(tokens).filter((each) => each.length).map((each) => ` ${each.map(stem).join(" ")} `);
  const pieces = fold(bare).split(/[\s"]+/).filter(Boolean);
  const alone = pieces.length === 1 ? pieces[0].replace(/^[`'(<[@]+|[`')>\],;:.?!]+$/g, "") : "";
  const paths = pathsIn(alone);
  const isOneThing = /\w\/\w|\d\.\d|^(?=.*\d)[\da-z-]{8,}$/.test(alone); // a folder, a link, a version or an id
  return {
    stems: new Set((telling.length ? telling : every).map(stem)),
    starts: telling.filter((word) => word.length >= SHORTEST_START && /^\p{L}+$/u.test(word)),
    paths: alone.startsWith("/") ? paths : paths.slice(0, 1),
    literal: isOneThing && !paths.length || alone.includes("://") ? alone : "",
    phrases: asPhrases([...typed.matchAll(/["“]([^"”]+)["”]/g)].map((found) => found[1])),
    names: asPhrases(bare.match(/\w{2,}(?:[._]\w+)+/g) ?? []),
    pieces,
    id: typed.trim().replace(/^\[|\]$/g, "").toLowerCase(),
  };
}

const hasId = (item, query) => query.id.length >= 4 && item.id.toLowerCase().startsWith(query.id);

// How often a session has each stem, in all of it and in the last reply of each turn.
function tallied(session) {
  const tally = (texts) => {
    const counts = new Map();
    const all = wordsOf(texts.join("\n"));
    for (const word of all) counts.set(stem(word), (counts.get(stem(word)) ?? 0) + 1);
    return { counts, length: all.length };
  };
  const spoken = session.passages.filter(({ kind }) => kind === "prompt" || kind === "reply");
  const finals = spoken.filter(({ kind }, at) => kind === "reply" && spoken[at + 1]?.kind !== "reply");
  return (preparedFor(session).tallies ??= [tally(textsOf(session)), tally([session.text, ...finals.map(({ text }) => text)])]);
}

// BM25, with the weights of memloop/search/sessions.py: a passing mention counts for little.
function sessionScorer(sessions, rarity) {
  const averages = [0, 1].map((at) => sessions.reduce((sum, each) => sum + tallied(each)[at].length, 0) / sessions.length || 1);
  const bm25 = ({ counts, length }, average) => [...rarity].reduce((sum, [word, worth]) => {
    const count = counts.get(word) ?? 0;
    return sum + (worth * count) / (count + 1.2 * (0.25 + (0.75 * length) / average));
  }, 0);
  return (session) => 0.45 * bm25(tallied(session)[0], averages[0]) + bm25(tallied(session)[1], averages[1]);
}

// Best first: an id, then those with the quoted phrases, then by the rarity of the words shared.
function search(items, query) {
  if (!query.pieces.length) return items.map((item) => ({ item }));
  const has = (item, piece) => preparedFor(item).folded.some((text) => text.includes(piece));
  if (query.literal) {
    const having = [...items.filter((item) => hasId(item, query)), ...items.filter((item) => has(item, query.literal))];
    if (having.length) return [...new Set(having)].map((item) => ({ item }));
  }
  // A path is one thing, and its folders' names say nothing apart from it.
  if (query.paths.length) {
    const path = query.paths.find((each) => items.some((item) => has(item, each)));
    return items.filter((item) => path && has(item, path)).map((item) => ({ item }));
  }
  const rarity = new Map([...query.stems].map((word) => {
    const having = items.filter((item) => preparedFor(item).stems.has(word)).length;
    return [word, Math.log(1 + items.length / (having || 1))];
  }));
  const areSessions = items[0]?.kind === "session";
  const byStems = (item) => [...rarity].reduce((sum, [word, worth]) => sum + (preparedFor(item).stems.has(word) ? worth : 0), 0);
  const scoreOf = areSessions ? sessionScorer(items, rarity) : byStems;
  const forStarts = (item) => WORTH_OF_A_START * query.starts.filter((start) => preparedFor(item).words.includes(` ${start}`)).length;
  // As in `history search`, a session must have a phrase if any has. So must it a name that is all of the query.
  const wanted = areSessions ? [...query.phrases, ...(query.pieces.length === 1 ? query.names : [])] : [];
  const required = wanted.filter((phrase) => items.some((item) => hasPhrases(item, [phrase])));
  const scored = items.map((item) => ({
    item,
    hasId: hasId(item, query),
    lacksPhrase: !hasPhrases(item, query.phrases),
    isWithdrawn: ["superseded", "retracted"].includes(item.status),
    score: hasPhrases(item, required) ? scoreOf(item) + forStarts(item) : 0,
  }));
  const found = scored.filter((each) => each.hasId || each.score).sort((a, b) =>
    b.hasId - a.hasId || a.lacksPhrase - b.lacksPhrase || a.isWithdrawn - b.isWithdrawn || b.score - a.score);
  if (found.length) return found;
  const hasPieces = (item) => query.pieces.every((piece) => has(item, piece));
  const isByAuthor = (item) => fold(item.author ?? "").split(" <")[0] === query.pieces.join(" ");
  return items.filter((item) => hasPieces(item) || isByAuthor(item)).map((item) => ({ item }));
}
