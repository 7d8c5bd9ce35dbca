// The four views, and the keys that move around them.

const COLOURS = ["#4c7fe0", "#3aa877", "#e3a23b", "#9a6fd6", "#e0706a", "#3fb1c2", "#b8a04a", "#d276b0", "#8a93a3"];
const search = document.getElementById("search");
const filters = { status: "", section: "", author: "" };
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const stale = memory.entries.filter((entry) => entry.stale);
let haystacks;

function briefView() {
  const { used, budget, sections, text } = memory.brief;
  const parts = Object.entries(sections);
  parts.push(["Frame", used - parts.reduce((sum, [, size]) => sum + size, 0)]);
  const colour = (at) => `background:${COLOURS[at === parts.length - 1 ? 8 : at % 8]}`;
  const given = memory.entries.filter((entry) => entry.included);
  const leftOut = memory.entries.filter((entry) => entry.kind === "note" && entry.placing && !entry.included);
  const missing = (name) => leftOut.filter((entry) => entry.section === name).length;
  const slice = ([name, size], at) => html("div", { title: name, style: `width:${(100 * size) / budget}%;${colour(at)}` });
  const key = ([name, size], at) => html("li", {}, html("span", { class: "swatch", style: colour(at) }), `${name} `,
    quiet(number(size) + (missing(name) ? ` · ${number(missing(name))} left out` : "")));
  return [
    card(["What the model is given ",
      quiet(`${number(used)} of ${number(budget)} characters` + (leftOut.length ? "" : "; nothing is left out"))],
      memory.problems.map((problem) => html("p", { class: "problem" }, problem)),
      html("div", { class: "bar", role: "img", "aria-label": "The budget by section" }, parts.map(slice)),
      html("ul", { class: "legend" }, parts.map(key)),
      html("details", {}, html("summary", {}, "The exact text"), html("pre", {}, text))),
    leftOut.length > 0 &&
      card(["Left out ", quiet(number(leftOut.length))], paged(leftOut, (entry) => row(entry, entry.placing), "", 5)),
    card(["In the brief ", quiet(number(given.length))], paged(given, (entry) => row(entry), "Nothing is saved yet.")),
  ];
}

function matching() {
  const labels = (entry) => [entry.id, entry.text, entry.author, entry.scope, entry.tags, entry.anchors].join(" ");
  haystacks ??= memory.entries.map((entry) => fold(labels(entry)));
  const words = fold(search.value).split(/\s+/);
  return memory.entries.filter((entry, at) => words.every((word) => haystacks[at].includes(word)) &&
    Object.entries(filters).every(([name, value]) => !value || entry[name] === value));
}

function entriesView() {
  const results = html("div", {});
  const count = html("span", { class: "quiet", role: "status" });
  function refresh() {
    const found = matching();
    count.textContent = `${number(found.length)} of ${number(memory.entries.length)}`;
    results.replaceChildren(paged(found, (entry) => row(entry), "No entry matches."));
  }
  const menus = Object.keys(filters).map((name) => {
    const values = [...new Set(memory.entries.map((entry) => entry[name]))].filter(Boolean).sort().slice(0, 500);
    const menu = html("select", { "aria-label": name, change: () => ((filters[name] = menu.value), refresh()) },
      html("option", { value: "" }, `Any ${name}`), values.map((value) => html("option", { value }, value)));
    menu.value = filters[name];
    return menu;
  });
  refresh();
  return [card("Entries", html("div", { class: "filters" }, menus, count), results)];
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

function timelineView() {
  const events = memory.entries
    .flatMap((entry) => [{ action: "saved", time: entry.date }, ...(entry.history ?? [])].map((event) => ({ ...event, entry })))
    .map((event) => ({ ...event, day: event.time?.slice(0, 10) }))
    .filter(({ day }) => /^\d{4}-\d\d-\d\d$/.test(day) && Date.parse(day))
    .sort((a, b) => b.day.localeCompare(a.day));
  const draw = (event, previous) => [
    ...(event.day === previous?.day ? [] : [html("h3", {}, event.day)]),
    row(event.entry, event.action + (event.author ? ` by ${event.author}` : "")),
  ];
  return [card("Timeline", events.length > 0 && activity(events), paged(events, draw, "No entry has a date."))];
}

function reviewView() {
  const hint = (text) => html("p", { class: "quiet" }, text);
  const pair = ([first, second, why]) => [html("h3", {}, why), row(byId.get(first)), row(byId.get(second))];
  const changed = (entry) => [row(entry, entry.stale),
    ...(entry.commits ?? []).map(({ hash, author, subject }) => hint(`${hash.slice(0, 8)} ${author}: ${subject}`))];
  return [
    card("Contested", hint("Supersede or retract the wrong one, or confirm both. /memloop:review walks through them."),
      paged(memory.disputes, pair, "No conflicts.")),
    card("Stale", hint("The code that these entries name has changed or gone."), paged(stale, changed, "Nothing is stale.")),
  ];
}

const VIEWS = { Brief: briefView, Entries: entriesView, Timeline: timelineView, Review: reviewView };

function show(name) {
  document.getElementById("view").replaceChildren(...VIEWS[name]().filter(Boolean));
  document.querySelectorAll("nav button").forEach((tab) => tab.setAttribute("aria-current", tab.value === name));
}

function onKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && event.target !== search) {
    search.focus();
  } else if (step && event.target.matches(".row, input")) {
    const rows = [...document.querySelectorAll(".row")];
    (rows[rows.indexOf(event.target) + step] ?? (step < 0 ? search : event.target)).focus();
  } else return;
  event.preventDefault();
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

const waiting = memory.disputes.length + stale.length;
document.title = `${memory.project} · memloop`;
document.getElementById("project").textContent = memory.project;
document.getElementById("project").title = `As of ${memory.made}`;
document.getElementById("tabs").append(...Object.keys(VIEWS).map((name) =>
  html("button", { value: name, click: () => show(name) }, `${name} `,
    name === "Review" && waiting > 0 && html("span", { class: "badge contested" }, number(waiting)))));
document.getElementById("theme").addEventListener("click", switchTheme);
document.addEventListener("keydown", onKey);
search.addEventListener("input", () => show("Entries"));
show("Brief");
if (memory.entries.length) choose((memory.entries.find((entry) => entry.status === "contested") ?? memory.entries[0]).id);
else document.getElementById("detail").append(quiet("An entry's history and neighbours appear here."));
