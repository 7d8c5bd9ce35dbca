"use strict";
// The data, and the pieces that every view is made of.
// People's text enters the page as text nodes. Only `body` takes HTML, which markup.py has made safe.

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
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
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

// The most exact time known, unless the text gives another day.
const timeOf = (item) => (item.time?.startsWith(item.date ?? "") ? item.time : item.date);

function facts(item, note) {
  const badge = (name) => html("span", { class: `badge ${name}` }, name);
  const whose = { user: "yours, in every project", ".": "the root's" }[item.memory] ?? item.memory;
  const words = [
    item.section ?? item.host, whose ?? (item.personal && "personal"), item.author, localTime(timeOf(item)),
    item.uses && `used ${counted(item.uses, "time")}`, note,
  ];
  return html("span", { class: "facts" },
    badge(item.status ?? "session"), item.stale && badge("stale"), item.pinned && badge("pinned"),
    html("code", {}, item.id.slice(0, 13)), words.filter(Boolean).map((word) => html("span", {}, word)));
}

// A row is one line in a button, so of all Markdown it has only code and bold.
function withEmphasis(line) {
  return line.split(/(`[^`]+`|\*\*\w[^*`]*\*\*)/).map((part, at) => {
    if (at % 2 === 0) return part;
    return part.startsWith("`") ? html("code", {}, part.slice(1, -1)) : html("strong", {}, part.slice(2, -2));
  });
}

function row(item, note, gist = withEmphasis(oneLine(item, 300))) {
  const attributes = { class: "row", "data-id": item.id, "aria-current": item.id === place.entry };
  return html("button", { ...attributes, click: (event) => openEntry(item.id, event.currentTarget) },
    html("span", { class: "gist" }, gist), facts(item, note));
}

function body(entry) {
  const node = html("div", { class: entry.html ? "text" : "text as-typed" }, entry.text);
  if (entry.html) node.innerHTML = entry.html;
  return [entry.context && hint(`${entry.context.join(" › ")} ›`), node];
}

function fieldList(fields) {
  const given = Object.entries(fields).filter(([, value]) => value || value === 0);
  const shown = (value) => (Array.isArray(value) ? value.map((line) => html("div", {}, line)) : String(value));
  return html("dl", {}, given.map(([name, value]) => [html("dt", {}, name), html("dd", {}, shown(value))]));
}

// A command for a POSIX shell, with a button that copies it.
function command(label, words, entry = {}) {
  const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const code = html("code", {}, ["memloop", ...words, ...(entry.flags ?? [])].map(quoted).join(" "));
  function copy({ currentTarget: button }) {
    getSelection().selectAllChildren(code); // so that it can be copied by hand, if the browser refuses
    navigator.clipboard?.writeText(code.textContent).then(() => (button.textContent = "Copied"), () => {});
  }
  return html("div", { class: "command" }, quiet(label), code, html("button", { click: copy }, "Copy"));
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
