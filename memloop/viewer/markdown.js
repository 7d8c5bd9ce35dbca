// Show Markdown as nodes, never as HTML. Only what cannot be a path or a pattern is taken for markup.
// Its signs stay in the page, as `.sign`: an entry shows them faintly, and a reply hides them.

const INLINE = /(`[^`\n]+`|(?<![\w*/.])\*\*(?=[\p{L}\p{N}`])[^*\n]+(?<![\s/])\*\*(?![\w*/])|\[[^[\]\n]+\]\(https?:\/\/[^\s()]+\))/u;
const BLOCK = /^[ \t]*(```|~~~).*\n[^]*?^[ \t]*\1[ \t]*$\n?|^\|.*\|[ \t]*\n\|[ :|-]+\|[ \t]*$\n?(?:^\|.*\n?)*|^#{1,6} .*\n?/gm;

const sign = (text) => html("span", { class: "sign" }, text);

function inline(text, { withLinks = true } = {}) {
  return text.split(INLINE).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part.startsWith("`")) return [sign("`"), html("code", {}, part.slice(1, -1)), sign("`")];
    if (part.startsWith("*")) return [sign("**"), html("strong", {}, inline(part.slice(2, -2), { withLinks })), sign("**")];
    if (!withLinks) return part;
    const [, label, address] = part.match(/^\[(.*)\]\((.*)\)$/);
    return [sign("["), html("a", { href: address, rel: "noreferrer", target: "_blank" }, label), sign(`](${address})`)];
  });
}

function table(lines) {
  const cells = (line) => line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/);
  const tableRow = (tag) => (line) => html("tr", {}, cells(line).map((cell) => html(tag, {}, inline(cell.trim()))));
  return html("table", {}, tableRow("th")(lines[0]), lines.slice(2).map(tableRow("td")));
}

function block(source) {
  const lines = source.trimEnd().split("\n");
  if (source.startsWith("|")) return table(lines);
  if (source.startsWith("#")) {
    const [, level, title] = lines[0].match(/^(#+ ?)(.*)/);
    return html("h4", {}, sign(level), inline(title));
  }
  return html("pre", {}, sign(`${lines[0]}\n`), lines.slice(1, -1).join("\n"), sign(`\n${lines.at(-1)}`));
}

function markdown(text) {
  const nodes = [];
  let done = 0;
  for (const found of text.matchAll(BLOCK)) {
    nodes.push(inline(text.slice(done, found.index)), block(found[0]));
    done = found.index + found[0].length;
  }
  return [nodes, inline(text.slice(done))];
}
