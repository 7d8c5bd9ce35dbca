"use strict";
// The data, and the pieces that every view is made of.
// People's text enters the page as text nodes, or as the HTML that markup.py has escaped it into.
const memory = JSON.parse(document.getElementById("data").textContent);
const byId = new Map([...memory.sessions, ...memory.entries].map((item) => [item.id, item]));
const PAGE_SIZE = 100;

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const card = (title, ...children) => html("section", { class: "card" }, html("h2", {}, title), children);
const quiet = (text) => html("span", { class: "quiet" }, text);
const hint = (...text) => html("p", { class: "quiet" }, text);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const inContext = (item) => [...(item.context ?? []), item.text].join(" › ");

function oneLine(item, length) {
  const text = item.kind === "change" ? `${item.type}: ${item.reason ?? item.summary}` : inContext(item);
  return text.slice(0, length).replace(/\s+/g, " ");
}

// Times are stored in UTC and shown in the reader's zone. A bare day has no zone, and stays as it is.
function localTime(time) {
  if (!time?.includes("T")) return time ?? "";
  const moment = new Date(time);
  if (Number.isNaN(moment.getTime())) return "";
  const shifted = new Date(moment - moment.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace("T", " ");
}

function facts(item, note, when = localTime(item.time)) {
  const badge = (name) => html("span", { class: `badge ${name}` }, name);
  const whose = { user: "yours, in every project", ".": "the root's" }[item.memory] ?? item.memory;
  const words = [
    item.section ?? item.host, whose ?? (item.personal && "personal"), item.author, when,
    item.uses && `used ${counted(item.uses, "time")}`, note,
  ];
  return html("span", { class: "facts" },
    badge(item.overriddenBy ? "overridden" : item.status ?? "session"), item.stale && badge("stale"), item.pinned && badge("pinned"),
    html("code", {}, item.id.slice(0, 13)), words.filter(Boolean).map((word) => html("span", {}, word)));
}

function rendered(item) {
  if (!item.html) return item.text;
  const node = html("div", { class: "rendered" });
  node.innerHTML = item.html;
  node.querySelectorAll("a").forEach((link) => Object.assign(link, { rel: "noreferrer", target: "_blank" }));
  return node;
}

function gistOf(item) {
  const isAllOfIt = item.html && !item.html.includes("<a ") && oneLine(item, 300) === item.text;
  return isAllOfIt ? rendered(item) : oneLine(item, 300);
}

function row(item, note, { gist = gistOf(item), match, when, on } = {}) {
  const attributes = { class: "row", "data-id": item.id, "aria-current": item.id === place.entry };
  return html("button", { ...attributes, click: (event) => openEntry(item.id, event.currentTarget, on) },
    gist && html("span", { class: "gist" }, gist), match && html("span", { class: "match" }, match), facts(item, note, when));
}

const body = (entry) =>
  [entry.context && hint(`${entry.context.join(" › ")} ›`), html("div", { class: "text" }, rendered(entry))];

function fieldList(fields) {
  const given = Object.entries(fields).filter(([, value]) => value || value === 0);
  const shown = (value) => (Array.isArray(value) ? value.map((line) => html("div", {}, line)) : String(value));
  return html("dl", {}, given.map(([name, value]) => [html("dt", {}, name), html("dd", {}, shown(value))]));
}

const BLANK = Symbol("a word for the reader to fill in");

// A command for a POSIX shell, with a button that copies it. One with a blank is not shown until that is filled in.
function command(label, words, entry = {}, placeholder = "") {
  const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const code = html("code", {});
  const button = html("button", { click: copy }, "Copy");
  const blank = words.includes(BLANK) && html("input", { placeholder, "aria-label": placeholder, input: write });
  function write() {
    const typed = blank ? blank.value.trim().replace(/^-+\s*/, "") : ""; // a leading dash would make it an option
    const filled = words.map((word) => (word === BLANK ? typed : word));
    button.textContent = "Copy";
    button.disabled = Boolean(blank) && !typed;
    code.textContent = button.disabled ? "" : ["memloop", ...filled, ...(entry.flags ?? [])].map(quoted).join(" ");
  }
  function copy() {
    getSelection().selectAllChildren(code); // so that it can be copied by hand, if the browser refuses
    navigator.clipboard?.writeText(code.textContent).then(() => (button.textContent = "Copied"), () => {});
  }
  write();
  return html("div", { class: "command" }, quiet(label), blank, code, button);
}

// A page at a time, so that ten thousand entries draw as quickly as a hundred.
function paged(items, draw, nothing, firstPage = PAGE_SIZE) {
  const list = html("div", {}, !items.length && nothing && hint(nothing));
  let shown = 0;
  const more = html("button", { class: "more", click: () => extend().find((node) => node.matches(".row"))?.focus() });
  function extend() {
    const size = shown ? PAGE_SIZE : firstPage;
    const drawn = items.slice(shown, shown + size).map((item, at) => draw(item, items[shown + at - 1]));
    const nodes = drawn.flat(Infinity).filter(Boolean);
    list.append(...nodes);
    shown += size;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    return nodes;
  }
  extend();
  return html("div", {}, list, shown < items.length && more);
}
