// The panel that shows one entry or session whole.

function changeFields(change) {
  return fieldList({
    Type: change.type, Summary: change.summary, Reason: change.reason, Branch: change.branch, Commit: change.commit,
    Added: change.added, Modified: change.modified, Removed: change.removed, Renamed: change.renamed,
    Risks: change.risks, Tests: change.tests,
  });
}

function entryFields(entry) {
  const placing = entry.placing && `${entry.included ? "in" : "out"}: ${entry.placing}`;
  return fieldList({
    Brief: placing ?? `out: it is ${entry.status}`, File: entry.file, Scope: entry.scope, Package: entry.package,
    Tags: entry.tags?.join(", "), Anchors: entry.anchors, Stale: entry.stale, Note: entry.remarks,
    Expires: entry.expires, Confidence: entry.confidence,
    Used: `recalled, shown or confirmed ${counted(entry.uses ?? 0, "time")}`,
  });
}

function historyOf(entry) {
  const events = [{ action: "saved", time: timeOf(entry), author: entry.author }, ...(entry.history ?? [])];
  return html("dl", {}, events.map(({ action, time, author, detail }) => [
    html("dt", {}, localTime(time) || "undated"),
    html("dd", {}, action, author && ` by ${author}`, detail && `: ${detail}`),
  ]));
}

function entryDetail(entry) {
  return [
    facts(entry), entry.kind === "change" ? html("div", { class: "text" }, changeFields(entry)) : body(entry),
    entryFields(entry), links(entry),
    html("h3", {}, "History"), historyOf(entry), html("h3", {}, "Neighbours"), graph(entry),
  ];
}

function sessionDetail(session) {
  const passage = ({ kind, time, text }) =>
    [html("h3", {}, kind, " ", localTime(time)), html("div", { class: "as-typed" }, text)];
  return [
    facts(session), html("div", { class: "text as-typed" }, session.text),
    fieldList({ Branch: session.branch, Files: session.files.length > 0 && session.files }),
    linkedRows("Saved", known(session.saved)), session.passages.map(passage),
    session.morePassages > 0 && command(`${number(session.morePassages)} more`, ["history", "show", session.id]),
  ];
}

function detailOf(id) {
  if (!id) return hint("Open an entry to see it whole, with its history and links.");
  const item = byId.get(id);
  const back = html("button", { class: "back", click: closeEntry }, "← Back");
  if (!item) return [back, hint(`This page has no entry ${id}. It may be newer than the page.`)];
  return [back, item.kind === "session" ? sessionDetail(item) : entryDetail(item)];
}
