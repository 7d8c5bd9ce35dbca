// Where the reader is, which the address keeps; and the keys that move around.

const VIEWS = { Brief: briefView, Entries: entriesView, History: historyView, Timeline: timelineView, Review: reviewView };
const START = { tab: "Brief", q: "", entry: "", ...NO_FILTERS };
const searchBox = document.getElementById("search");
const view = document.getElementById("view");
const panel = document.getElementById("detail");
let place = { ...START };
let opener; // the row that the open entry was opened from

function placeInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const found = Object.fromEntries(Object.keys(START).map((name) => [name, given.get(name) ?? START[name]]));
  return Object.hasOwn(VIEWS, found.tab) ? found : { ...found, tab: START.tab };
}

function go(changes, { replacing = false } = {}) {
  const next = { ...place, ...changes };
  const address = `#${new URLSearchParams(Object.entries(next).filter(([name, value]) => value !== START[name]))}`;
  if (address !== (location.hash || "#")) history[replacing ? "replaceState" : "pushState"](null, "", address);
  show(next);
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
  if (changed.includes("entry")) {
    panel.replaceChildren(html("div", {}, detailOf(place.entry)));
    panel.scrollTop = 0;
    document.body.classList.toggle("is-open", Boolean(place.entry));
    view.querySelectorAll(".row").forEach((item) => item.setAttribute("aria-current", item.dataset.id === place.entry));
  }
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
addEventListener("popstate", () => show(placeInAddress()));
show(placeInAddress(), true);
