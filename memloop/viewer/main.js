// Where the reader is, which the address keeps; and the keys that move around.

const VIEWS = { Brief: briefView, Rules: rulesView, Entries: entriesView, History: historyView, Timeline: timelineView, Review: reviewView };
const START = { tab: "Brief", q: "", entry: "", on: "", day: "", ...NO_FILTERS };
const searchBox = document.getElementById("search");
const view = document.getElementById("view");
const panel = document.getElementById("detail");
const narrow = matchMedia("(max-width: 900px)");
let place = { ...START };
const rowsInView = () => [...view.querySelectorAll(".row")];
const withId = (query) => [...byId.values()].find((item) => hasId(item, query));

function placeInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const found = Object.fromEntries(Object.keys(START).map((name) => [name, given.get(name) ?? START[name]]));
  if (!byId.has(found.entry)) found.entry = withId({ id: found.entry })?.id ?? found.entry;
  return Object.hasOwn(VIEWS, found.tab) ? found : { ...found, tab: START.tab };
}

// How far down the reader is goes into the browser's history, where it outlasts Back and a reload.
function notePosition() {
  const match = matchesInSight().findIndex((mark) => mark.matches(".current"));
  const position = { top: scrollY, rows: rowsInView().length, panelTop: panel.scrollTop, match };
  history.replaceState({ ...history.state, ...position }, "");
}

function returnToPosition(isFirst) {
  const { top, rows, panelTop, match } = history.state ?? {};
  const wasOpen = place.entry;
  show(placeInAddress(), isFirst);
  if (top === undefined) return;
  const more = () => [...view.querySelectorAll(".more")].findLast((button) => !button.hidden);
  while (rowsInView().length < rows && more()) more().click();
  scrollTo(0, top);
  if (match >= 0) showMatch(match);
  panel.scrollTop = panelTop;
  if (place.entry) panel.focus({ preventScroll: true });
  else if (wasOpen) focusOpener(wasOpen);
}

function go(changes, { replacing = false } = {}) {
  const next = { ...place, ...changes };
  const address = `#${new URLSearchParams(Object.entries(next).filter(([name, value]) => value !== START[name]))}`;
  if (replacing) {
    history.replaceState(history.state, "", address);
  } else if (address !== (location.hash || "#")) {
    notePosition();
    history.pushState({ canGoBack: true, opener: history.state?.opener }, "", address);
  }
  show(next);
}

const goBack = () => (history.state?.canGoBack ? history.back() : closeEntry());

// In a narrow window an open entry covers the rest, which the keyboard must then not reach.
function keepFocusInSight() {
  const isCovered = narrow.matches && Boolean(place.entry);
  for (const part of [view, document.querySelector("header")]) part.inert = isCovered;
}

// Only what has changed is drawn again, so that opening an entry keeps the list where it is.
function show(next, isFirst = false) {
  const changed = Object.keys(START).filter((name) => isFirst || next[name] !== place[name]);
  place = next;
  if (searchBox.value !== place.q) searchBox.value = place.q;
  if (changed.some((name) => name !== "entry" && name !== "on")) {
    view.replaceChildren(html("div", {}, VIEWS[place.tab]()));
    document.querySelectorAll("nav button").forEach((tab) => tab.setAttribute("aria-current", tab.value === place.tab));
  }
  const hasMarks = byId.get(place.entry)?.kind === "session";
  if (changed.includes("entry") || (hasMarks && (changed.includes("q") || changed.includes("on")))) showPanel();
}

function showPanel() {
  panel.replaceChildren(html("div", {}, detailOf(place.entry)));
  document.body.classList.toggle("is-open", Boolean(place.entry));
  document.body.classList.toggle("is-session", byId.get(place.entry)?.kind === "session");
  view.querySelectorAll(".row").forEach((item) => item.setAttribute("aria-current", item.dataset.id === place.entry));
  keepFocusInSight();
  panel.scrollTop = 0;
  if (place.on && panel.querySelector(".best")) scrollPanelTo(panel.querySelector(".best"), 60);
  goToMatch(0);
}

// The number of the row that an entry was opened from is kept in the browser's history too.
function openEntry(id, from, on) {
  const opener = rowsInView().indexOf(from);
  if (opener >= 0) history.replaceState({ ...history.state, opener }, "");
  go({ entry: id, on: on || "" });
  panel.focus({ preventScroll: true });
}

function focusOpener(id) {
  const rows = rowsInView();
  (rows[history.state?.opener] ?? rows.find((each) => each.dataset.id === id) ?? searchBox).focus();
}

function closeEntry() {
  const id = place.entry;
  go({ entry: "", on: "" });
  focusOpener(id);
}

function onSearch() {
  const query = parseQuery(searchBox.value);
  const named = /\d/.test(query.id) && withId(query);
  const tab = (named ? named.kind === "session" : place.tab === "History") ? "History" : "Entries";
  // One search is one step back, however many letters it took.
  go({ q: searchBox.value, tab, on: "" }, { replacing: place.q !== "" && place.tab === tab });
}

function onKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const isInList = event.target === searchBox || (view.contains(event.target) && event.target.matches(".row"));
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = event.target.matches("input, select");
  if (event.key === "/" && !isTyping) {
    if (document.querySelector("header").inert) closeEntry();
    searchBox.select();
    searchBox.focus();
  } else if (["n", "N"].includes(event.key) && !isTyping && matchesInSight().length) {
    goToMatch(event.key === "n" ? 1 : -1);
  } else if (event.key === "Escape" && isTyping && panel.contains(event.target)) {
    panel.focus({ preventScroll: true }); // closing would discard what was typed
  } else if (event.key === "Escape" && place.entry && event.target !== searchBox) {
    closeEntry();
  } else if (event.key === "Enter" && event.target === searchBox) {
    onSearch();
    view.querySelector(".row")?.click();
  } else if (step && isInList) {
    const rows = rowsInView();
    (rows[rows.indexOf(event.target) + step] ?? (step < 0 ? searchBox : event.target)).focus();
  } else {
    return;
  }
  event.preventDefault();
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem("memloop theme", style.colorScheme));
}

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // a browser may refuse it to a file
  }
}

function tabButton(name) {
  const waiting = name === "Review" ? rivals.length + staleEntries.length : 0;
  return html("button", { value: name, click: () => go({ tab: name }) }, `${name} `,
    waiting > 0 && html("span", { class: "badge contested" }, number(waiting)));
}

document.title = `${memory.project} · memloop`;
document.getElementById("project").textContent = memory.project;
document.getElementById("made").textContent = `Made ${localTime(memory.made)}`;
document.getElementById("tabs").append(...Object.keys(VIEWS).map(tabButton));
document.getElementById("theme").addEventListener("click", switchTheme);
document.addEventListener("keydown", onKey);
searchBox.addEventListener("input", onSearch);
narrow.addEventListener("change", keepFocusInSight);
addEventListener("popstate", () => returnToPosition(false));
addEventListener("beforeunload", notePosition);
history.scrollRestoration = "manual";
document.documentElement.style.colorScheme = withStorage((storage) => storage.getItem("memloop theme")) ?? "";
returnToPosition(true);
prepareWhileIdle([...memory.sessions, ...memory.entries]);
