// The chosen entry: its text, its history, and its neighbours as a small graph.

const MOST_NEIGHBOURS = 8;

function neighbours(entry) {
  const found = new Map();
  const add = (id, why, loose) => {
    if (id !== entry.id && byId.has(id) && !found.has(id)) found.set(id, { other: byId.get(id), why, loose });
  };
  entry.supersedes?.forEach((id) => add(id, "superseded by this"));
  entry.sources?.forEach((id) => add(id, "a source"));
  for (const [first, second] of memory.disputes) {
    if (first === entry.id || second === entry.id) add(first === entry.id ? second : first, "contests this");
  }
  for (const other of memory.entries) {
    if (other.supersedes?.includes(entry.id)) add(other.id, "supersedes this");
    if (other.sources?.includes(entry.id)) add(other.id, "derives from this");
  }
  const files = (item) => (item.anchors ?? []).map((anchor) => anchor.split("#")[0]);
  const ours = files(entry);
  for (const other of memory.entries) {
    if (found.size >= MOST_NEIGHBOURS) break;
    const file = files(other).find((path) => ours.includes(path));
    const tag = other.tags?.find((name) => entry.tags?.includes(name));
    if (file || tag) add(other.id, file ? file.split("/").pop() : `tag ${tag}`, true);
  }
  return [...found.values()].slice(0, MOST_NEIGHBOURS);
}

function node(entry, [x, y], why) {
  const go = () => choose(entry.id, true);
  const label = oneLine(entry, 60).replace(/^\d{4}-\d\d-\d\d \| /, "");
  const cut = (text) => (text.length > 19 ? `${text.slice(0, 18)}…` : text);
  const pressed = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), go());
  const role = why ? { tabindex: 0, role: "button", click: go, keydown: pressed } : {};
  return svg("g", { class: `${entry.status} ${why ? "" : "centre"}`, ...role },
    svg("title", {}, oneLine(entry, 300)),
    svg("rect", { x: x - 60, y: y - 18, width: 120, height: 36, rx: 7 }),
    svg("text", { x, y: y - 2 }, cut(label)),
    svg("text", { x, y: y + 11, class: "why" }, cut(why ?? "this entry")));
}

function graph(entry) {
  const around = neighbours(entry);
  if (!around.length) return html("p", { class: "quiet" }, "It shares no link, tag or file with another entry.");
  const centre = [192, 92];
  const places = [[62, 22], [322, 22], [62, 162], [322, 162], [192, 22], [192, 162], [62, 92], [322, 92]];
  const edge = ({ loose }, at) =>
    svg("line", { x1: centre[0], y1: centre[1], x2: places[at][0], y2: places[at][1], class: loose ? "loose" : "" });
  return svg("svg", { viewBox: `0 0 384 ${around.length > 2 ? 184 : 114}`, role: "group", "aria-label": "Neighbours" },
    around.map(edge), around.map(({ other, why }, at) => node(other, places[at], why)), node(entry, centre));
}

function historyOf(entry) {
  const events = [{ action: "saved", time: entry.time ?? entry.date, author: entry.author }, ...(entry.history ?? [])];
  return html("dl", {}, events.flatMap(({ action, time, author, detail }) => [
    html("dt", {}, time?.slice(0, 10) || "undated"),
    html("dd", {}, action, author && ` by ${author}`, detail && `: ${detail}`),
  ]));
}

function details(entry) {
  const placing = entry.placing && `${entry.included ? "in" : "out"}: ${entry.placing}`;
  const fields = {
    Brief: placing ?? "out: in the cold layer", File: entry.file, Scope: entry.scope, Tags: entry.tags?.join(", "),
    Anchors: entry.anchors?.join(", "), Stale: entry.stale, Expires: entry.expires, Confidence: entry.confidence,
  };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return html("dl", {}, given.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, String(value))]));
}

function choose(id, follow) {
  const entry = byId.get(id);
  const panel = document.getElementById("detail");
  const focusWasInside = panel.contains(document.activeElement);
  chosenId = id;
  document.querySelectorAll(".row").forEach((item) => item.setAttribute("aria-current", item.dataset.id === id));
  panel.replaceChildren(facts(entry), html("pre", { class: "text" }, inContext(entry)), details(entry),
    html("h3", {}, "History"), historyOf(entry), html("h3", {}, "Neighbours"), graph(entry));
  if (focusWasInside || (follow && matchMedia("(max-width: 900px)").matches)) panel.focus();
}
