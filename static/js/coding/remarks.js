// Sentences about a phrase, as [kind of notice, text].

export function remarksOn(phrase, { scheme, essay }) {
  const { reason, flagged, note, values } = phrase.state;
  const remarks = [];
  if (!phrase.isTarget) remarks.push(["", `Not a target. ${scheme.reasons[reason] ?? ""}`]);
  if (phrase.review && phrase.isTarget) remarks.push(["warning", phrase.review]);
  if (flagged || note) remarks.push([flagged ? "error" : "", [flagged ? "Flagged" : "Note", note].filter(Boolean).join(": ")]);
  for (const [field, level] of Object.entries(phrase.isTarget ? values : {})) {
    const objection = scheme.objection(field, level, values);
    if (objection) remarks.push(["warning", `These codes break a rule: ${objection}`]);
  }
  if (essay.purpose === "practice" && phrase.isDone && phrase.feedback) remarks.push(againstKey(phrase, scheme));
  return remarks;
}

function againstKey({ state, feedback }, scheme) {
  if (feedback.is_target !== state.is_target) {
    return ["warning", `In the answer key this is ${feedback.is_target ? "a" : "not a"} target.`];
  }
  const key = scheme.known(feedback.values);
  const others = scheme.fields.filter(({ id }) => key[id] && key[id] !== state.values[id]);
  if (!others.length || !state.is_target) return ["success", "You agree with the answer key."];
  const named = others.map(({ id, label }) => `${label}: ${scheme.level(id, key[id]).name}`);
  return ["warning", `The answer key has ${named.join("; ")}.`];
}

/** How a save that met a conflict differs from what the server has. */
export function differences(mine, stored, scheme, text) {
  const shared = scheme.fields.filter(({ id }) => mine.values[id] && stored.values[id]);
  const filled = ({ values }) => `${scheme.fields.length - scheme.missing(values).length}`;
  const parts = [
    ["Target", ({ is_target }) => (is_target ? "yes" : "no")],
    ["Reason", ({ reason }) => reason],
    ["Words", ({ span }) => text.textOf(span ?? stored.span)],
    ...shared.map(({ id, label }) => [label, ({ values }) => scheme.level(id, values[id])?.name]),
    ["Fields filled", filled],
    ["Flag", ({ flagged }) => (flagged ? "yes" : "no")],
    ["Note", ({ note }) => note],
  ];
  return parts
    .map(([label, read]) => [label, read(mine) || "empty", read(stored) || "empty"])
    .filter(([, here, there]) => here !== there)
    .map(([label, here, there]) => `${label}: ${here} here, ${there} there.`)
    .join(" ");
}
