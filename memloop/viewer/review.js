// What needs a decision: contested entries side by side, and stale ones with what changed.

const staleEntries = memory.entries.filter((entry) => entry.stale);

// Three values for one thing are one question, not three pairs.
function rivalGroups() {
  const groupOf = new Map();
  for (const [first, second, why] of memory.disputes) {
    const parts = [first, second].map((id) => groupOf.get(id) ?? { ids: [id], whys: [] });
    const joined = (name) => [...new Set(parts.flatMap((part) => part[name]))];
    const group = { ids: joined("ids"), whys: [...new Set([...joined("whys"), why])] };
    group.ids.forEach((id) => groupOf.set(id, group));
  }
  return [...new Set(groupOf.values())];
}

const rivals = rivalGroups();

// Whole, with each word marked that some other side lacks.
function withDifferences(entry, others) {
  const theirs = others.map((other) => new Set(fold(other.text).match(WORD)));
  const differs = (word) => theirs.some((words) => !words.has(fold(word)));
  const pieces = entry.text.split(/([\p{L}\p{N}\p{M}]+)/u);
  return html("span", { class: "as-typed" }, entry.context && `${entry.context.join(" › ")} › `,
    pieces.map((piece, at) => (at % 2 && differs(piece) ? html("mark", {}, piece) : piece)));
}

function contested({ ids, whys }) {
  const sides = known(ids);
  const side = (entry) => [
    row(entry, "", { gist: withDifferences(entry, sides.filter((other) => other !== entry)) }),
    entry.kind === "source" ? hint(`If it is wrong, edit ${entry.file}.`) : command("If it is wrong", ["retract", entry.id, "it is wrong"], entry),
  ];
  return html("div", { class: "case" }, html("h3", {}, whys.join("; ")), sides.map(side),
    command(sides.length > 2 ? "If all stand" : "If both stand", ["confirm", ...ids], sides[0]));
}

function difference(diff) {
  const kinds = { "+": "added", "-": "removed" };
  const line = (text) => html("div", { class: text.startsWith("---") ? "quiet" : kinds[text[0]] ?? "" }, text);
  return html("pre", { class: "diff" }, diff.split("\n").map(line));
}

function staleRemedies(entry) {
  return [
    (entry.commits ?? []).map(({ hash, author, subject }) => hint(`${hash.slice(0, 8)} ${author}: ${subject}`)),
    entry.diff && difference(entry.diff),
    command("If it still holds", ["confirm", entry.id], entry),
    command("If it has changed", ["save", entry.section, BLANK, "--supersedes", entry.id], entry, "What is true now?"),
    command("If it no longer applies", ["retract", entry.id, "the code has changed"], entry),
  ];
}

function staleCase(entry) {
  const gist = html("span", { class: "as-typed" }, inContext(entry));
  return html("div", { class: "case" }, row(entry, entry.stale, { gist }), staleRemedies(entry));
}

function remedies(entry) {
  return [
    rivals.filter(({ ids }) => ids.includes(entry.id)).map(contested),
    entry.stale && html("div", { class: "case" }, html("h3", {}, "Its code has changed"), staleRemedies(entry)),
  ];
}

function reviewView() {
  return [
    card("Contested", hint("/memloop:review goes through these with you."), paged(rivals, contested, "No conflicts.", 20)),
    card("Stale", hint("The code that these are about has changed or gone."), paged(staleEntries, staleCase, "Nothing is stale.", 20)),
  ];
}
