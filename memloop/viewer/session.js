// One past session, whole: who said what, and what memloop gave it.

const SPEAKERS = { prompt: "You", reply: "Agent", failure: "A command failed" };

function passageOf(passage) {
  const { kind, time } = passage;
  return html("div", { class: `passage ${kind}` },
    html("h3", {}, SPEAKERS[kind] ?? kind, " ", quiet(localTime(time))), html("div", { class: "text" }, rendered(passage)));
}

// Each entry is shown in the words that the session got, which may not be today's.
function givenTo(session) {
  if (!session.given) return hint("What memloop gave a session is kept for a week, in the clone where it ran, and is in no copy of the page.");
  const draw = ([id, line]) => (byId.has(id) ? row(byId.get(id), "", { gist: line }) : hint(`${line} (since removed)`));
  return html("details", { class: "given" },
    html("summary", {}, `What memloop gave this session (${number(session.given.length)})`), paged(session.given, draw, "No entry."));
}

function sessionDetail(session) {
  const passages = session.passages.map(passageOf);
  const query = parseQuery(place.q);
  if (place.on) {
    passages[session.passages.findIndex(({ time }) => localTime(time).startsWith(place.on))]?.classList.add("best");
  } else if (query.pieces.length) {
    const spansIn = matcherFor(session, query);
    passages.forEach((node, at) => spansIn(session.passages[at].text).length && markWithin(node.lastChild, spansIn));
    passages[bestText(session, spansIn) - 1]?.classList.add("best");
  }
  return [
    facts(session),
    fieldList({ Branch: session.branch, Files: session.files.length > 0 && counted(session.files.length, "file") }),
    session.files.length > 0 && html("details", {}, html("summary", {}, "The files"), session.files.map((file) => hint(file))),
    givenTo(session), linkedRows("Saved", known(session.saved)), passages,
  ];
}

const matchesInSight = () => [...panel.querySelectorAll(".passage mark")].filter((mark) => mark.offsetParent);

function scrollPanelTo(node, above) {
  panel.scrollTop += node.getBoundingClientRect().top - panel.getBoundingClientRect().top - above;
}

function goToMatch(step) {
  const marks = matchesInSight();
  if (!marks.length) return;
  const current = marks.findIndex((mark) => mark.matches(".current"));
  const best = Math.max(marks.findIndex((mark) => mark.closest(".best")), 0);
  showMatch(current < 0 ? best : (current + step + marks.length) % marks.length);
}

function showMatch(at) {
  const marks = matchesInSight();
  if (!marks[at]) return;
  marks.forEach((mark, n) => mark.classList.toggle("current", n === at));
  panel.querySelector(".matches").hidden = false;
  panel.querySelector(".matches [role=status]").textContent = `${at + 1} of ${marks.length}`;
  scrollPanelTo(marks[at], panel.clientHeight / 3);
}

function matchControls() {
  const button = (sign, label, step) => html("button", { "aria-label": label, title: label, click: () => goToMatch(step) }, sign);
  return html("span", { class: "matches", hidden: "" },
    html("span", { role: "status" }), button("↑", "Previous match (N)", -1), button("↓", "Next match (n)", 1));
}
