// How an entry is tied to the others: by corrections, sources, files and tags.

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
  const labels = (each) => [...anchoredFiles(each), ...(each.tags ?? [])];
  const isAlike = (other) => other !== entry && labels(other).some((label) => labels(entry).includes(label));
  return [
    linkedRows("Overridden in this project by", known(entry.overriddenBy)),
    linkedRows("Replaced by", [...successors], () => replacement(entry, "put in its place")),
    linkedRows("Replaces", replaced, (old) => replacement(old)),
    linkedRows("Derives from", known(entry.sources)),
    linkedRows("A source of", pointingAt(entry, "sources").filter((other) => !successors.has(other))),
    linkedRows("Entries about its files", memory.entries.filter((other) => isAbout(other, entry))),
    linkedRows("Changes to its files", memory.entries.filter((other) => isAbout(entry, other))),
    linkedRows("With the same file or tag", memory.entries.filter(isAlike)),
    linkedRows("Saved in", memory.sessions.filter((session) => session.saved.includes(entry.id))),
  ];
}
