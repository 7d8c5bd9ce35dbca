// Each rule, where it is written, and what came of it.

function ruleRow(rule) {
  const entry = byId.get(rule.id);
  const counts = [
    entry.triggers && counted(rule.stops, "stop"), rule.heeded > 0 && `${number(rule.heeded)} heeded`,
    rule.overridden > 0 && `${number(rule.overridden)} overridden`, rule.said_again > 0 && `said again ${counted(rule.said_again, "time")}`,
  ];
  const gist = [entry.statement, (entry.triggers ?? []).map((line) => html("code", { class: "trigger" }, line))];
  return row(entry, [entry.file, ...counts].filter(Boolean).join(" · "), { gist, when: "" });
}

function rulesView() {
  const weight = (rule) => rule.stops + rule.said_again;
  return card(["Rules ", quiet(number(memory.rules.length))], html("p", { class: "month" }, `${memory.month}.`),
    paged(memory.rules.toSorted((a, b) => weight(b) - weight(a)), ruleRow, "No rules yet. /memloop:learn finds what you keep saying."));
}
