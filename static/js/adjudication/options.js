// What can be chosen for a part of a phrase. A part is a field's id, "target" or "boundaries".

export const setup = JSON.parse(document.getElementById("setup").textContent);

export const labelOf = (part) => setup.fields[part]?.label ?? (part === "target" ? "Target" : "Boundaries");
export const isOpen = (phrase) => phrase.questions.length > 0 || phrase.second_look;
export const finalSpan = (phrase) => phrase.spans.find((span) => span.is_final);
export const partsOf = (phrase) => (phrase.is_target ? setup.parts : ["target"]);

const levelName = (part, id) => setup.fields[part].levels.find((level) => level.id === id)?.name ?? id ?? "";

export function answerOf(phrase, answer, part) {
  if (part === "target") return answer.is_target ? "yes" : `no${answer.reason && ` (${answer.reason})`}`;
  if (part === "boundaries") return phrase.spans.find((span) => span.coders.includes(answer.coder))?.words ?? "";
  return levelName(part, answer.values[part]);
}

export function finalOf(phrase, part) {
  if (part === "target") return phrase.is_target ? "yes" : "no";
  return part === "boundaries" ? finalSpan(phrase).words : levelName(part, phrase.values[part]);
}

export function isDecided({ decision }, part) {
  if (part === "target") return decision.is_target !== null;
  return part === "boundaries" ? decision.has_boundaries : Object.hasOwn(decision.values, part);
}

export function handingBack(part) {
  if (part === "target") return { is_target: null };
  return part === "boundaries" ? { boundaries: null } : { values: { [part]: null } };
}

/** Coders' answers come first, and are numbered. Each option has the amendment that would choose it. */
export function optionsFor(phrase, part) {
  const make = { target: targetOptions, boundaries: spanOptions };
  const options = (Object.hasOwn(make, part) ? make[part] : levelOptions)(phrase, part);
  const given = options.filter((option) => option.coders.length);
  const ordered = [...given, ...options.filter((option) => !option.coders.length)];
  const free = [..."123456789"].filter((digit) => !options.some((option) => option.key === digit));
  for (const option of ordered) {
    const numbered = option.coders.length || !option.key;
    option.keys = [numbered && free.shift(), option.key].filter(Boolean);
  }
  return ordered;
}

const codersWho = (phrase, test) => phrase.answers.filter(test).map((answer) => answer.coder);

function targetOptions(phrase) {
  // Someone who left an excluded candidate alone gave no reason of their own.
  const fallback = setup.reasons.some(([id]) => id === phrase.reason) ? phrase.reason : setup.reasons.at(-1)[0];
  const exclusions = setup.reasons.map(([reason, gloss]) => ({
    name: "Not a target",
    gloss,
    coders: codersWho(phrase, (answer) => !answer.is_target && (answer.reason || fallback) === reason),
    chosen: phrase.decision.is_target === false && phrase.decision.reason === reason,
    amendment: { is_target: false, reason },
  }));
  const kept = {
    name: "A target",
    gloss: "The writer had to choose an article, or none",
    coders: codersWho(phrase, (answer) => answer.is_target),
    chosen: phrase.decision.is_target === true,
    amendment: { is_target: true },
  };
  return [kept, ...exclusions];
}

function spanOptions(phrase) {
  return phrase.spans.map((span) => ({
    name: span.words,
    gloss: span.key === "parser" ? "As the parser had it" : "",
    coders: span.coders,
    chosen: phrase.decision.has_boundaries && span.is_final,
    amendment: { boundaries: span.key },
  }));
}

function levelOptions(phrase, part) {
  return setup.fields[part].levels.map((level) => ({
    name: level.name,
    gloss: level.gloss,
    key: level.key,
    coders: phrase.answers
      .filter((answer) => answer.values[part] === level.id)
      .map((answer) => (answer.accepted.includes(part) ? `${answer.coder} (as offered)` : answer.coder)),
    chosen: phrase.decision.values[part] === level.id,
    amendment: { values: { [part]: level.id } },
  }));
}
