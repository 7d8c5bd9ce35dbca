// Where the reader is, which the address keeps; and the keys that move around.

const VIEWS = { Brief: briefView, Entries: entriesView, History: historyView, Timeline: timelineView, Review: reviewView };
const START = { tab: "Brief", q: "", entry: "", day: "", ...NO_FILTERS };
const searchBox = document.getElementById("search");
const view = document.getElementById("view");
const panel = document.getElementById("detail");
const narrow = matchMedia("(max-width: 900px)");
let place = { ...START };
let opener; // the row that the open entry was opened from

function placeInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const found = Object.fromEntries(Object.keys(START).map((name) => [name, given.get(name) ?? START[name]]));
  return Object.hasOwn(VIEWS, found.tab) ? found : { ...found, tab: START.tab };
}

// How far down the reader is goes into the browser's history, where it outlasts Back and a reload.
function notePosition() {
  const position = { top: scrollY, rows: view.querySelectorAll(".row").length, panelTop: panel.scrollTop };
  history.replaceState({ ...history.state, ...position }, "");
}

function returnToPosition(isFirst) {
  const { top, rows, panelTop } = history.state ?? {};
  show(placeInAddress(), isFirst);
  if (top === undefined) return;
  const more = () => [...view.querySelectorAll(".more")].findLast((button) => !button.hidden);
  while (view.querySelectorAll(".row").length < rows && more()) more().click();
  scrollTo(0, top);
  panel.scrollTop = panelTop;
}

function go(changes, { replacing = false } = {}) {
  const next = { ...place, ...changes };
  const address = `#${new URLSearchParams(Object.entries(next).filter(([name, value]) => value !== START[name]))}`;
  if (replacing) {
    history.replaceState(history.state, "", address);
  } else if (address !== (location.hash || "#")) {
    notePosition();
    history.pushState({ canGoBack: true }, "", address);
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
  if (changed.some((name) => name !== "entry")) {
    view.replaceChildren(html("div", {}, VIEWS[place.tab]()));
    document.querySelectorAll("nav button").forEach((tab) => tab.setAttribute("aria-current", tab.value === place.tab));
  }
  if (changed.includes("entry")) showPanel();
}

function showPanel() {
  panel.replaceChildren(html("div", {}, detailOf(place.entry)));
  document.body.classList.toggle("is-open", Boolean(place.entry));
  document.body.classList.toggle("is-session", byId.get(place.entry)?.kind === "session");
  view.querySelectorAll(".row").forEach((item) => item.setAttribute("aria-current", item.dataset.id === place.entry));
  keepFocusInSight();
  panel.scrollTop = 0;
  const marks = [...panel.querySelectorAll(".best mark"), ...panel.querySelectorAll(".passage mark")];
  const mark = marks.find((node) => node.offsetParent);
  if (mark) panel.scrollTop = mark.getBoundingClientRect().top - panel.getBoundingClientRect().top - panel.clientHeight / 3;
}

function openEntry(id, from) {
  if (view.contains(from ?? null)) opener = from;
  go({ entry: id });
  panel.focus({ preventScroll: true });
}

function closeEntry() {
  go({ entry: "" });
  (opener?.isConnected ? opener : searchBox).focus();
}

function onSearch() {
  const tab = place.tab === "History" ? "History" : "Entries";
  // One search is one step back, however many letters it took.
  go({ q: searchBox.value, tab }, { replacing: place.q !== "" && place.tab === tab });
}

function onKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const isInList = event.target === searchBox || (view.contains(event.target) && event.target.matches(".row"));
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && event.target !== searchBox) {
    searchBox.select();
    searchBox.focus();
  } else if (event.key === "Escape" && place.entry && event.target !== searchBox) {
    closeEntry();
  } else if (event.key === "Enter" && event.target === searchBox) {
    onSearch();
    view.querySelector(".row")?.click();
  } else if (step && isInList) {
    const rows = [...view.querySelectorAll(".row")];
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
