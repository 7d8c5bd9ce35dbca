// The brief, the entries, the sessions and the timeline.

const COLOURS = ["#4c7fe0", "#3aa877", "#e3a23b", "#9a6fd6", "#e0706a", "#3fb1c2", "#b8a04a", "#d276b0"];
const FRAME_COLOUR = "#8a93a3";
const FILTERS = {
  status: (entry) => [entry.status, entry.stale && "stale"],
  section: (entry) => [entry.section],
  tag: (entry) => entry.tags ?? [],
  author: (entry) => [entry.author],
  memory: (entry) => [entry.memory ?? "project"],
};
const NO_FILTERS = Object.fromEntries(Object.keys(FILTERS).map((name) => [name, ""]));

function budgetCard() {
  const { used, budget, sections, text, lacking } = memory.brief;
  const parts = Object.entries(sections).map(([name, size], at) => [name, size, COLOURS[at % COLOURS.length]]);
  parts.push(["Frame", used - parts.reduce((sum, [, size]) => sum + size, 0), FRAME_COLOUR]);
  const slice = ([name, size, colour]) =>
    html("div", { title: name, style: `width:${(100 * size) / budget}%;background:${colour}` });
  const key = ([name, size, colour]) =>
    html("li", {}, html("span", { class: "swatch", style: `background:${colour}` }), `${name} `, quiet(number(size)));
  const summary = `${number(used)} of ${number(budget)} characters; ${lacking.join(", ") || "nothing is left out"}`;
  return card(["What the model is given ", quiet(summary)],
    memory.problems.map((problem) => html("p", { class: "problem" }, problem)),
    html("div", { class: "bar", role: "img", "aria-label": "The budget by section" }, parts.map(slice)),
    html("ul", { class: "legend" }, parts.map(key)),
    html("details", {}, html("summary", {}, memory.lacksLastSession ? "The text, without the Last Session that your own sessions get" : "The exact text"), html("pre", {}, text)));
}

function briefView() {
  const placed = memory.entries.filter((entry) => entry.placing && !entry.isLead);
  const given = placed.filter((entry) => entry.included);
  const couldBeGiven = (entry) => ["note", "pinned", "change"].includes(entry.kind);
  const leftOut = placed.filter((entry) => !entry.included && couldBeGiven(entry));
  const withReason = (entry) => row(entry, entry.placing !== "fits" && entry.placing);
  const nothing = memory.entries.length
    ? "No entry is given at the start. What is saved is under Entries, and is found by search."
    : "Nothing is saved yet. Type /save in a session, or /memloop:learn to find what you keep repeating.";
  return [
    budgetCard(),
    leftOut.length > 0 && card(["Left out ", quiet(number(leftOut.length))], paged(leftOut, withReason, "", 5)),
    card(["In the brief ", quiet(number(given.length))], paged(given, withReason, nothing)),
  ];
}

function results(found, query, nothing) {
  function draw({ item, lacksPhrase }) {
    if (!query.pieces.length) return row(item);
    const gist = item.kind === "session" && item.text;
    return row(item, lacksPhrase && "without the exact phrase", { gist, match: matchingPart(item, query) });
  }
  return paged(found, draw, nothing, found[0]?.item.kind === "session" ? 30 : PAGE_SIZE);
}

function filterMenu(name) {
  const values = [...new Set(memory.entries.flatMap(FILTERS[name]))].filter(Boolean).sort().slice(0, 500);
  if (place[name] && !values.includes(place[name])) values.push(place[name]);
  const change = (event) => {
    go({ [name]: event.target.value });
    document.getElementById(`filter-${name}`)?.focus();
  };
  const menu = html("select", { id: `filter-${name}`, "aria-label": name, change },
    html("option", { value: "" }, `Any ${name}`), values.map((value) => html("option", { value }, value)));
  menu.value = place[name];
  return values.length > (name === "memory" ? 1 : 0) && menu;
}

function entriesView() {
  const query = parseQuery(place.q);
  const every = search(memory.entries, query);
  const passes = ({ item }) => Object.keys(FILTERS).every((name) => !place[name] || FILTERS[name](item).includes(place[name]));
  const found = every.filter(passes);
  const hidden = every.length - found.length;
  const sessions = query.pieces.length ? search(memory.sessions, query).length : 0;
  const offer = (text, changes) => html("button", { class: "offer", click: () => go(changes) }, text);
  return card("Entries",
    html("div", { class: "filters" }, Object.keys(FILTERS).map(filterMenu),
      html("span", { class: "quiet", role: "status" }, `${number(found.length)} of ${number(memory.entries.length)}`),
      hidden > 0 && offer(`Clear the filters, which hide ${number(hidden)}`, NO_FILTERS),
      sessions > 0 && offer(`Also in ${counted(sessions, "session")}`, { tab: "History" })),
    results(found, query, memory.entries.length ? "No entry matches." : "Nothing is saved yet. Type /save in a session."));
}

function historyView() {
  if (!memory.hasHistory) return card("History", hint("This page was made without history. `memloop view --history` adds it, if it is on."));
  const query = parseQuery(place.q);
  return card("History", hint("What was said in past sessions. Nobody has reviewed it."),
    memory.olderSessions > 0 && command(`${counted(memory.olderSessions, "older session")} not here, and not searched`,
      place.q.trim() ? ["history", "search", "--", place.q] : ["history", "list", "--limit", "1000"]),
    results(search(memory.sessions, query), query, place.q ? "No session here matches." : "No session is recorded yet."));
}

function activity(events) {
  const [first, last] = [events.at(-1).day, events[0].day];
  const days = (day) => (Date.parse(day) - Date.parse(first)) / 864e5;
  const counts = new Array(Math.min(days(last) + 1, 60)).fill(0);
  for (const { day } of events) counts[Math.floor((days(day) * counts.length) / (days(last) + 1))] += 1;
  const most = Math.max(...counts);
  return [
    html("div", { class: "activity", role: "img", "aria-label": "Activity over time" },
      counts.map((count) => html("div", { title: count, style: `height:${(100 * count) / most}%` }))),
    html("p", { class: "ends" }, quiet(first), quiet(last)),
  ];
}

// A session is listed under each day on which something was said in it.
function sessionEvents(session) {
  const times = [...session.passages.map(({ time }) => time), session.time].filter(Boolean).sort();
  const lastOfEachDay = new Map(times.map((time) => [localTime(time).slice(0, 10), time]));
  return [...lastOfEachDay.values()].map((time) => ({ time, action: time === times.at(-1) ? "session ended" : "session went on" }));
}

// A date in an entry's text may be about anything, so only the time of its save counts.
function entryEvents(entry) {
  return [...[...(entry.history ?? [])].reverse(), { action: entry.kind === "change" ? "changed" : "saved", time: entry.time }];
}

function timelineView() {
  const eventsOf = (item) => (item.kind === "session" ? sessionEvents : entryEvents)(item).map((event) => ({ ...event, item }));
  const events = [...memory.sessions, ...memory.entries].flatMap(eventsOf)
    .map((event) => ({ ...event, day: localTime(event.time).slice(0, 10) }))
    .filter(({ day }) => Date.parse(day))
    .sort((a, b) => b.day.localeCompare(a.day) || b.time.localeCompare(a.time));
  const draw = ({ item, day, time, action, author }, previous) => [
    day !== previous?.day && html("h3", {}, day),
    row(item, [localTime(time).slice(11), action, author && `by ${author}`].filter(Boolean).join(" "), { when: "", on: item.kind === "session" && day }),
  ];
  const nothing = memory.hasHistory && !memory.olderSessions ? "Nothing was saved by then." : "This page has nothing from by then.";
  const older = memory.olderSessions > 0 && hint(`${counted(memory.olderSessions, "older session")} not on this page; \`memloop history\` has all.`);
  const list = () => paged(events.filter(({ day }) => !place.day || day <= place.day), draw, nothing);
  let shown = list();
  // Only the list is drawn again, so that the date can go on being typed.
  function change({ target }) {
    place = { ...place, day: target.value };
    go({}, { replacing: true });
    shown.replaceWith((shown = list()));
  }
  const chooser = html("label", {}, "Go to a day ", html("input", { id: "day", type: "date", value: place.day, change }));
  return card("Timeline", older, events.length > 0 && [activity(events), chooser], shown);
}
