// One past session, whole: who said what, and what memloop gave it.

const SPEAKERS = { prompt: "You", reply: "Agent", failure: "A command failed" };

function passageOf(passage) {
  const { kind, time } = passage;
  return html("div", { class: `passage ${kind}` },
    html("h3", {}, SPEAKERS[kind] ?? kind, " ", quiet(localTime(time))), html("div", { class: "text" }, rendered(passage)));
}

function givenTo(session) {
  const { sizes = {}, entries } = session.given ?? {};
  const lines = Object.entries(sizes).map(([kind, { times, chars }]) =>
    `${kind}: ${counted(chars, "character")}, ${counted(times, "time")}`);
  if (!lines.length) return hint("What memloop gave a session is kept for a week, in the clone where it ran.");
  return html("details", {}, html("summary", {}, "What memloop gave this session"),
    lines.map((line) => hint(line)), linkedRows("Entries", known(entries)));
}

function sessionDetail(session, query) {
  const passages = session.passages.map(passageOf);
  if (query.pieces.length) {
    const words = matchingWords(session, query);
    const { folded } = preparedFor(session);
    passages.forEach((node, at) => words.some((word) => folded[at + 1].includes(word)) && markWithin(node.lastChild, words));
    passages[bestText(session, words) - 1]?.classList.add("best");
  }
  return [
    html("h2", {}, session.text), facts(session),
    fieldList({ Branch: session.branch, Files: session.files.length > 0 && counted(session.files.length, "file") }),
    session.files.length > 0 && html("details", {}, html("summary", {}, "The files"), session.files.map((file) => hint(file))),
    givenTo(session), linkedRows("Saved", known(session.saved)), passages,
  ];
}
