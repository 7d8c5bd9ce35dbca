// The panel that shows one entry whole.

function changeFields(change) {
  const fields = fieldList({
    Type: change.type, Summary: change.summary, Reason: change.reason, Branch: change.branch, "On top of": change.commit,
    Added: change.added, Modified: change.modified, Removed: change.removed, Renamed: change.renamed,
    Risks: change.risks, Tests: change.tests,
  });
  return [fields, change.patch && difference(change.patch), change.hasPatch && command("Its whole diff", ["show", change.id, "--patch"], change)];
}

function entryFields(entry) {
  const placing = entry.placing && `${entry.included ? "in" : "out"}: ${entry.placing}`;
  return fieldList({
    Brief: placing ?? `out: it is ${entry.kind === "source" ? "read in place" : entry.status}`, File: entry.file, Scope: entry.scope, Package: entry.package,
    Tags: entry.tags?.join(", "), Anchors: entry.anchors, Stale: entry.stale, Note: entry.remarks,
    Expires: entry.expires, Confidence: entry.confidence,
    Triggers: entry.triggers, Given: `to your sessions here ${counted(entry.timesGiven ?? 0, "time")}`,
    Used: `recalled, shown or confirmed ${counted(entry.uses ?? 0, "time")}`,
  });
}

function historyOf(entry) {
  const events = [{ action: "saved", time: entry.time, author: entry.author }, ...(entry.history ?? [])];
  return html("dl", {}, events.map(({ action, time, author, detail }) => [
    html("dt", {}, localTime(time) || "undated"),
    html("dd", {}, action, author && ` by ${author}`, detail && `: ${detail}`),
  ]));
}

function entryDetail(entry) {
  return [
    facts(entry), entry.kind === "change" ? changeFields(entry) : body(entry),
    remedies(entry), entryFields(entry), links(entry),
    html("h3", {}, "History"), historyOf(entry),
  ];
}

function detailOf(id) {
  if (!id) return hint("Open an entry to see it whole, with its history and links.");
  const item = byId.get(id);
  const back = html("div", { class: "leaving" }, html("button", { class: "back", click: goBack }, "← Back"),
    item?.kind === "session" && [html("h2", { title: item.text }, item.text), matchControls()],
    html("button", { class: "close", click: closeEntry }, "Close"));
  if (!item) return [back, hint(`This page has no entry ${id}. It may be newer than the page.`)];
  return [back, item.kind === "session" ? sessionDetail(item) : entryDetail(item)];
}
