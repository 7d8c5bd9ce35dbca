"use strict";
// The data, and the pieces that every view is made of. Text only ever enters the page as a text node.

const memory = JSON.parse(document.getElementById("data").textContent);
const byId = new Map(memory.entries.map((entry) => [entry.id, entry]));
const PAGE_SIZE = 100;
let chosenId = "";

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const number = (value) => value.toLocaleString("en");
const inContext = (entry) => [...(entry.context ?? []), entry.text].join(" › ");
const oneLine = (entry, length) => (entry.reason ? `${entry.type}: ${entry.reason}` : inContext(entry)).slice(0, length).replace(/\s+/g, " ");
const card = (title, ...children) => html("section", { class: "card" }, html("h2", {}, title), ...children);
const quiet = (text) => html("span", { class: "quiet" }, text);

function facts(entry, note) {
  const badge = (name) => html("span", { class: `badge ${name}` }, name);
  const words = [entry.section, entry.personal && "personal", entry.author, entry.date, note];
  return html("span", { class: "facts" },
    badge(entry.status), entry.stale && badge("stale"), html("code", {}, entry.id),
    words.filter(Boolean).map((word) => html("span", {}, word)));
}

function row(entry, note) {
  const attributes = { class: "row", "data-id": entry.id, "aria-current": entry.id === chosenId };
  return html("button", { ...attributes, click: () => choose(entry.id, true) },
    html("span", { class: "gist" }, oneLine(entry, 300)), facts(entry, note));
}

// A page at a time, so that ten thousand entries draw as quickly as a hundred.
function paged(items, draw, nothing, firstPage = PAGE_SIZE) {
  const list = html("div", {}, !items.length && html("p", { class: "quiet" }, nothing));
  let shown = 0;
  const more = html("button", { class: "more", click: () => extend().find((node) => node.matches(".row"))?.focus() });
  function extend() {
    const size = shown ? PAGE_SIZE : firstPage;
    const nodes = items.slice(shown, shown + size).flatMap((item, at) => draw(item, items[shown + at - 1]));
    list.append(...nodes);
    shown += size;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    return nodes;
  }
  extend();
  return html("div", {}, list, more);
}
