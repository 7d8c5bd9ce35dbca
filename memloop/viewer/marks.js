// Show where a query matched: which text, and which stretches of it.

const BEFORE_A_MATCH = 30;

function literalSpans(text, pieces) {
  const lower = text.toLowerCase();
  const spans = [];
  for (const piece of pieces) {
    for (let at = lower.indexOf(piece); at >= 0; at = lower.indexOf(piece, at + piece.length)) spans.push([at, at + piece.length, piece]);
  }
  return spans;
}

function phraseSpans(text, phrases) {
  const words = [...text.matchAll(WORD)].flatMap((found) =>
    tokens(found[0]).map((token) => ({ stem: stem(token), start: found.index, end: found.index + found[0].length })));
  return phrases.flatMap((phrase) => {
    const wanted = phrase.trim().split(" ");
    const isAt = (at) => wanted.every((each, n) => words[at + n]?.stem === each);
    return words.flatMap((word, at) => (isAt(at) ? [[word.start, words[at + wanted.length - 1].end, phrase]] : []));
  });
}

function wordSpans(text, wanted) {
  return [...text.matchAll(WORD)].flatMap((found) => {
    const folded = fold(found[0]);
    const parts = wanted.some((word) => folded.includes(word)) ? wordsOf(found[0]) : [];
    return parts.filter((part) => wanted.includes(part)).map((part) => [found.index, found.index + found[0].length, stem(part)]);
  });
}

// Return a function that lists the [start, end, what] of each match in one of the item's texts.
// A path or a phrase that the item has is matched whole, so that no stray word of it is marked.
function matcherFor(item, query) {
  const own = preparedFor(item);
  const path = [query.literal, ...query.paths].find((each) => each && own.folded.some((text) => text.includes(each)));
  if (path) return (text) => literalSpans(text, [path]);
  if (/\d/.test(query.id) && hasId(item, query)) return () => [];
  const phrases = [...query.phrases, ...query.names].filter((phrase) => hasPhrases(item, [phrase]));
  const isMatch = (word) => query.stems.has(stem(word)) || query.starts.some((start) => word.startsWith(start));
  const inPhrases = (word) => phrases.some((phrase) => phrase.includes(` ${stem(word)} `));
  const wanted = own.words.split(" ").filter((word) => word && isMatch(word) && !inPhrases(word));
  if (!phrases.length && !wanted.length) return (text) => literalSpans(text, query.pieces);
  const present = own.words.split(" ").filter((word) => word && (wanted.includes(word) || inPhrases(word)));
  return (text) => {
    const folded = fold(text);
    if (!present.some((word) => folded.includes(word))) return [];
    return [...(phrases.length ? phraseSpans(text, phrases) : []), ...wordSpans(text, wanted)];
  };
}

// The number of the item's text that has most of the query; -1 if none has any.
function bestText(item, spansIn) {
  const worth = (what) => what.trim().split(" ").length ** 2;
  const counts = textsOf(item).map((text) =>
    [...new Set(spansIn(text ?? "").map(([, , what]) => what))].reduce((sum, what) => sum + worth(what), 0));
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  // A session's title repeats its first prompt, which is the better place to open it at.
  const inPassage = item.kind === "session" ? counts.indexOf(most, 1) : -1;
  return most ? (inPassage > 0 ? inPassage : counts.indexOf(most)) : -1;
}

// A text in pieces, of which every second is a match.
function splitAtMatches(text, spansIn) {
  const pieces = [];
  let at = 0;
  for (const [start, end] of spansIn(text).sort(([a], [b]) => a - b)) {
    if (start < at) continue;
    pieces.push(text.slice(at, start), text.slice(start, end));
    at = end;
  }
  return [...pieces, text.slice(at)];
}

const marked = (pieces) => pieces.map((piece, at) => (at % 2 ? html("mark", {}, piece) : piece));

function markWithin(element, spansIn) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  nodes.forEach((node) => node.replaceWith(...marked(splitAtMatches(node.data, spansIn))));
}

// The part of the item that matched, with the matching words marked.
function matchingPart(item, query) {
  const spansIn = matcherFor(item, query);
  const text = textsOf(item)[bestText(item, spansIn)];
  if (!text) return item.kind !== "session" && oneLine(item, 300);
  const [before, ...rest] = splitAtMatches(text, spansIn);
  const opening = before.length > 2 * BEFORE_A_MATCH && rest.length ? `…${before.slice(-BEFORE_A_MATCH)}` : before;
  let room = 300;
  const kept = [opening, ...rest].map((piece) => {
    const part = piece.replace(/\s+/g, " ").slice(0, Math.max(room, 0));
    room -= part.length;
    return part;
  });
  return marked(kept.slice(0, kept.findLastIndex(Boolean) + 1));
}
