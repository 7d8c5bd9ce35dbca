// How an entry is tied to the others: by corrections, sources and files, and as a small graph.

const MOST_NEIGHBOURS = 8;
const LABEL_WIDTH = 19; // in Latin letters

const known = (ids) => (ids ?? []).map((id) => byId.get(id)).filter(Boolean);
const anchoredFiles = (entry) => (entry.anchors ?? []).map((anchor) => anchor.split("#")[0]);
const pointingAt = (entry, field) => memory.entries.filter((other) => other[field]?.includes(entry.id));

// Who replaced an entry, when and why. Its last event says so, as "by ID: reason".
function replacement(old, caption) {
  const event = old.history?.findLast(({ action }) => ["superseded", "done", "archived"].includes(action));
  const reason = event?.detail.split(": ").slice(1).join(": ");
  return event && [caption ?? event.action, event.author && `by ${event.author}`, localTime(event.time)]
    .filter(Boolean).join(" ") + (reason ? `: ${reason}` : "");
}

const isAbout = (entry, change) => entry.kind !== "change" &&
  (change.files ?? []).some((file) => anchoredFiles(entry).includes(file) || entry.text.includes(file));

function linkedRows(title, items, noteFor = () => "") {
  return items.length > 0 && [html("h3", {}, title), paged(items, (item) => row(item, noteFor(item)), "", 10)];
}

function links(entry) {
  const successors = new Set([...known([entry.successor]), ...pointingAt(entry, "supersedes")]);
  const replaced = known(entry.supersedes);
  return [
    linkedRows("Overridden in this project by", known(entry.overriddenBy)),
    linkedRows("Replaced by", [...successors], () => replacement(entry, "put in its place")),
    linkedRows("Replaces", replaced, (old) => replacement(old)),
    linkedRows("Derives from", known(entry.sources)),
    linkedRows("A source of", pointingAt(entry, "sources").filter((other) => !successors.has(other))),
    linkedRows("Entries about its files", memory.entries.filter((other) => isAbout(other, entry))),
    linkedRows("Changes to its files", memory.entries.filter((other) => isAbout(entry, other))),
    linkedRows("Saved in", memory.sessions.filter((session) => session.saved.includes(entry.id))),
  ];
}

function neighbours(entry) {
  const found = new Map();
  const add = (other, why, isLoose) => {
    if (other !== entry && !found.has(other)) found.set(other, { other, why, isLoose });
  };
  pointingAt(entry, "supersedes").forEach((other) => add(other, "supersedes this"));
  known(entry.supersedes).forEach((other) => add(other, "superseded by this"));
  for (const [first, second] of memory.disputes) {
    if (first === entry.id || second === entry.id) known([first, second]).forEach((other) => add(other, "contests this"));
  }
  pointingAt(entry, "sources").forEach((other) => add(other, "derives from this"));
  known(entry.sources).forEach((other) => add(other, "a source"));
  const ours = anchoredFiles(entry);
  for (const other of memory.entries) {
    if (found.size >= MOST_NEIGHBOURS) break;
    const file = anchoredFiles(other).find((path) => ours.includes(path));
    const tag = other.tags?.find((name) => entry.tags?.includes(name));
    if (file || tag) add(other, file ? file.split("/").pop() : `tag ${tag}`, true);
  }
  return [...found.values()].slice(0, MOST_NEIGHBOURS);
}

// SVG does not wrap or cut text, and a Chinese character or an emoji is twice as wide as a letter.
function fitted(text) {
  let kept = "";
  let room = LABEL_WIDTH;
  for (const character of text) {
    room -= character >= "\u1100" ? 2 : /[A-Zmw@%]/.test(character) ? 1.8 : 1;
    if (room < 1) return `${kept}…`;
    kept += character;
  }
  return kept;
}

function node(entry, [x, y], why) {
  const go = () => openEntry(entry.id);
  const pressed = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    go();
  };
  const role = why ? { tabindex: 0, role: "button", click: go, keydown: pressed } : {};
  return svg("g", { class: `${entry.status} ${why ? "" : "centre"}`, ...role },
    svg("title", {}, oneLine(entry, 300)),
    svg("rect", { x: x - 60, y: y - 18, width: 120, height: 36, rx: 7 }),
    svg("text", { x, y: y - 2 }, fitted(oneLine(entry, 60).replace(/^\d{4}-\d\d-\d\d \| /, ""))),
    svg("text", { x, y: y + 11, class: "why" }, fitted(why ?? "this entry")));
}

function graph(entry) {
  const around = neighbours(entry);
  if (!around.length) return hint("It shares no link, tag or file with another entry.");
  const centre = [192, 92];
  const spots = [[62, 22], [322, 22], [62, 162], [322, 162], [192, 22], [192, 162], [62, 92], [322, 92]];
  const edge = ({ isLoose }, at) =>
    svg("line", { x1: centre[0], y1: centre[1], x2: spots[at][0], y2: spots[at][1], class: isLoose ? "loose" : "" });
  return svg("svg", { viewBox: `0 0 384 ${around.length > 2 ? 184 : 114}`, role: "group", "aria-label": "Neighbours" },
    around.map(edge), around.map(({ other, why }, at) => node(other, spots[at], why)), node(entry, centre));
}
