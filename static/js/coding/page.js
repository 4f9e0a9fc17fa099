import { pause, request } from "../api.js";
import { element } from "../dom.js";

const { api, essay: essayId, next } = document.getElementById("coding").dataset;
const [scheme, essay] = await Promise.all([request(`${api}scheme/`), request(`${api}essays/${essayId}/`)]);
const { phrases } = essay;
const show = (id, ...children) => document.getElementById(id).replaceChildren(...children);
const covers = (phrase, segment) => phrase.start <= segment.start && segment.start < phrase.end;

for (const phrase of phrases) phrase.coding ??= { revision: 0, is_target: true, values: {}, accepted: [] };
let position = Math.max(0, phrases.findIndex((phrase) => !phrase.coding.done));
let openField = null;
let saving = Promise.resolve();
let unsaved = 0;

const spans = essay.segments.map((segment) => {
  const [innermost] = phrases.filter((p) => covers(p, segment)).sort((a, b) => a.end - a.start - (b.end - b.start));
  const span = element("span", { onclick: () => innermost && moveTo(phrases.indexOf(innermost)) }, segment.text);
  return { segment, innermost, span };
});
show("essay", ...spans.map(({ span }) => span));

function shownValues(phrase) {
  const suggested = Object.fromEntries(Object.entries(phrase.suggested).map(([field, [level]]) => [field, level]));
  const values = { ...phrase.parsed, ...suggested, ...phrase.coding.values };
  for (const rule of scheme.dependencies) {
    if (rule.on_levels.includes(values[rule.on_field])) values[rule.field] = rule.level;
    else if (values[rule.field] === rule.level) delete values[rule.field];
  }
  return values;
}

function save(phrase, changes) {
  Object.assign(phrase.coding, changes);
  unsaved += 1;
  show("saved", "Saving…");
  saving = saving.then(async () => {
    const body = { ...phrase.coding };
    for (;;) {
      try {
        phrase.coding.revision = (await request(`${api}phrases/${phrase.id}/coding/`, "PUT", body)).revision;
        break;
      } catch (error) {
        show("saved", `Not saved: ${error.status ? error.message : "the server does not answer."}`);
        await pause(2000);
      }
    }
    if (--unsaved === 0) show("saved", "Saved");
  });
}

function choose(field, level) {
  const { coding } = phrases[position];
  const accepted = coding.accepted.filter((id) => id !== field.id);
  save(phrases[position], { is_target: true, values: { ...coding.values, [field.id]: level }, accepted });
  moveTo(position);
}

async function finish(changes) {
  save(phrases[position], { ...changes, done: true });
  const waiting = phrases.findIndex((phrase, index) => index > position && !phrase.coding.done);
  const upcoming = waiting < 0 ? phrases.findIndex((phrase) => !phrase.coding.done) : waiting;
  moveTo(upcoming < 0 ? position : upcoming);
  if (upcoming < 0) await saving.then(() => location.assign(next));
}

function accept() {
  const { coding } = phrases[position];
  const values = shownValues(phrases[position]);
  openField = scheme.fields.find((field) => !(field.id in values));
  if (openField) return draw();
  const taken = Object.keys(values).filter((id) => !(id in coding.values));
  finish({ is_target: true, values, accepted: [...coding.accepted, ...taken] });
}

const exclude = () => finish({ is_target: false, reason: "other" });

function moveTo(index) {
  position = Math.min(Math.max(index, 0), phrases.length - 1);
  openField = null;
  draw();
  document.querySelector(".essay .current").scrollIntoView({ block: "nearest" });
}

function draw() {
  const phrase = phrases[position];
  const values = shownValues(phrase);
  for (const { segment, innermost, span } of spans) {
    span.classList.toggle("target", Boolean(innermost?.coding.is_target));
    span.classList.toggle("done", Boolean(innermost?.coding.done));
    span.classList.toggle("current", covers(phrase, segment));
  }
  const button = (field, level) => element("button", {
    ariaPressed: values[field.id] === level.id,
    className: values[field.id] === level.id && field.id in phrase.coding.values ? "chosen" : "",
    title: level.gloss,
    onclick: (event) => { event.currentTarget.blur(); choose(field, level.id); },
  }, element("kbd", {}, level.key), " ", level.name);
  show("phrase", phrase.words, phrase.coding.is_target ? "" : " (not a target)");
  show("hint", openField?.gloss ?? "Press a field’s key, then a level’s key.");
  show("fields", ...scheme.fields.map((field) => element(
    "div",
    { className: field === openField ? "choice open" : "choice", role: "group", ariaLabel: field.label },
    element("span", {}, element("kbd", {}, field.key), " ", field.label),
    element("div", {}, ...field.levels.map((level) => button(field, level))),
  )));
}

function press(key) {
  const level = openField?.levels.find((candidate) => candidate.key === key);
  if (level) return choose(openField, level.id);
  openField = scheme.fields.find((field) => field.key === key);
  if (!/^\d$/.test(openField?.key)) return draw();
  choose(openField, shownValues(phrases[position])[openField.id] === "yes" ? "no" : "yes");
}

const commands = { Enter: accept, x: exclude, ArrowLeft: () => moveTo(position - 1), ArrowRight: () => moveTo(position + 1) };

if (phrases.length) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.key === "Tab" || (event.key === "Enter" && event.target.closest("a, button, summary"))) return;
    (commands[event.key] ?? press)(event.key.toLowerCase());
  });
  document.getElementById("accept").onclick = accept;
  document.getElementById("exclude").onclick = exclude;
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  moveTo(position);
} else {
  show("phrase", "This essay has no target noun phrases.");
}
