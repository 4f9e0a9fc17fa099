// The queue's state, and what each key does to it.
import { ApiError, request } from "../api.js";
import { handingBack, isOpen, optionsFor, partsOf, setup } from "./options.js";
import { byId, drawEssay, drawPanel, drawQueue } from "./view.js";

const call = (path, ...rest) => request(`${setup.api}${path}${setup.reveal ? "?reveal=true" : ""}`, ...rest);
const steps = []; // what this page has decided, for undo
let queue, essay, phrase, part;
let pending = Promise.resolve();
let round = 0;

/** Runs actions in the order typed. After a failure, keys typed ahead are dropped: they meant another question. */
function inTurn(action) {
  const typedIn = round;
  pending = pending.then(async () => {
    if (typedIn !== round) return;
    byId("problem").hidden = true;
    try {
      await action();
    } catch (error) {
      round += 1;
      const refused = error instanceof ApiError;
      byId("problem").textContent = refused ? error.message : "The server cannot be reached. Try that again.";
      byId("problem").hidden = false;
      if (error.status === 409) await load(essay.id, phrase.id).catch(() => {});
    }
    if (queue) draw();
  });
}

function draw() {
  drawQueue(queue, essay);
  byId("undo").disabled = !steps.length;
  if (!essay) return;
  const on = {
    phrase: (chosen) => inTurn(() => goTo(essay.phrases.find(({ id }) => id === chosen.id))),
    part: (chosen) => inTurn(() => (part = chosen)),
    // A click that waited behind a save must not answer a later question.
    choose: (option, asked = [phrase.id, part]) =>
      inTurn(() => asked[0] === phrase.id && asked[1] === part && choose(option.amendment)),
  };
  drawEssay(essay, phrase, on);
  drawPanel(phrase, part, on);
  history.replaceState(null, "", `?essay=${essay.id}${setup.reveal ? "&reveal" : ""}#phrase-${phrase.id}`);
}

function take(data) {
  essay = data;
  phrase = essay.phrases.find(({ id }) => id === phrase?.id);
  const count = (test) => essay.phrases.filter(test).length;
  let entry = queue.essays.find(({ id }) => id === essay.id);
  if (!entry) queue.essays.push((entry = { id: essay.id, title: essay.title }));
  entry.open = count(isOpen);
  entry.second_looks = count((each) => each.second_look);
  entry.decided = count((each) => each.decision.exists && !isOpen(each));
}

async function load(essayId, phraseId) {
  const data = await call(`essays/${essayId}/disputes/`);
  if (!data.phrases.length) throw new ApiError(400, { detail: "Nobody has coded this essay yet." });
  take(data);
  const { phrases } = essay;
  goTo(phrases.find(({ id }) => id === phraseId) ?? phrases.find(isOpen) ?? phrases.find(isListed) ?? phrases[0]);
}

const isListed = (each) => isOpen(each) || each.decision.exists;

function goTo(chosen) {
  phrase = chosen;
  const wanted = [...phrase.questions, ...phrase.changed, ...Object.keys(phrase.decision.values)];
  part = wanted.find((each) => partsOf(phrase).includes(each)) ?? "target";
}

/** The items after the current one, and then from the start. */
function onward(items, position) {
  return [...items.slice(position + 1), ...items.slice(0, position)];
}

async function nextOpen() {
  const later = essay.phrases.slice(essay.phrases.indexOf(phrase) + 1).find(isOpen);
  if (later) return goTo(later);
  const entries = onward(queue.essays, queue.essays.findIndex(({ id }) => id === essay.id));
  for (const entry of entries.filter(({ open }) => open)) {
    await load(entry.id); // another adjudicator may have settled it meanwhile
    if (isOpen(phrase)) return;
  }
  goTo(essay.phrases.find(isOpen) ?? phrase);
}

async function amend(amendment) {
  const { id, revision, seen } = phrase;
  take(await call(`phrases/${id}/decision/`, "POST", { revision, seen, ...amendment }));
  if (phrase.revision !== revision) steps.push({ essay: essay.id, phrase: id, part, revision: phrase.revision });
}

async function choose(amendment) {
  const wasOpen = isOpen(phrase);
  const order = partsOf(phrase);
  const toReview = phrase.changed.filter((each) => order.indexOf(each) > order.indexOf(part));
  await amend({ ...amendment, confirm: phrase.changed.includes(part) && !toReview.length });
  const next = [...phrase.questions, ...toReview].find((each) => partsOf(phrase).includes(each));
  if (next) part = next;
  else if (wasOpen && !isOpen(phrase)) await nextOpen();
}

async function keepAndGoOn() {
  const wasMarked = phrase.second_look;
  if (wasMarked) await amend({ confirm: true });
  if (wasMarked && isOpen(phrase)) goTo(phrase);
  else await nextOpen();
}

async function undo() {
  const step = steps.at(-1);
  if (!step) return;
  const forget = (error) => {
    if (error instanceof ApiError) steps.pop();
    throw error;
  };
  take(await call(`phrases/${step.phrase}/decision/undo/`, "POST", { revision: step.revision }).catch(forget));
  steps.pop();
  goTo(essay.phrases.find(({ id }) => id === step.phrase));
  if (partsOf(phrase).includes(step.part)) part = step.part;
  const earlier = steps.findLast((each) => each.phrase === step.phrase);
  if (earlier) earlier.revision = phrase.revision;
}

function moveAmongPhrases(step) {
  const listed = essay.phrases.filter((each) => each === phrase || isListed(each));
  goTo(listed[listed.indexOf(phrase) + step] ?? phrase);
}

function moveAmongParts(step) {
  part = partsOf(phrase)[partsOf(phrase).indexOf(part) + step] ?? part;
}

const COMMANDS = {
  ArrowLeft: () => moveAmongPhrases(-1),
  ArrowRight: () => moveAmongPhrases(1),
  ArrowUp: () => moveAmongParts(-1),
  ArrowDown: () => moveAmongParts(1),
  Enter: keepAndGoOn,
  Backspace: undo,
  Delete: () => amend(handingBack(part)),
};

function pick(key) {
  const options = optionsFor(phrase, part);
  const option = [key, key.toLowerCase()].map((each) => options.find(({ keys }) => keys.includes(each))).find(Boolean);
  return option && choose(option.amendment);
}

document.addEventListener("keydown", (event) => {
  if (!essay || event.altKey || event.target.matches("input, select")) return;
  const { key } = event;
  let action;
  if (event.ctrlKey || event.metaKey) action = key.toLowerCase() === "z" && !event.shiftKey && undo;
  else if (key === "Enter" && event.target.matches("a, button, summary")) return;
  else if (key === "/") {
    event.preventDefault();
    return byId("note").focus(); // at once, or the note’s first letters would be taken for answers
  } else action = COMMANDS[key] ?? (key.trim().length === 1 && (() => pick(key)));
  if (!action) return;
  event.preventDefault();
  // A key that is held down moves, but decides only once.
  if (!event.repeat || key.startsWith("Arrow")) inTurn(action);
});

byId("note").addEventListener("keydown", (event) => ["Enter", "Escape"].includes(event.key) && event.target.blur());
byId("note").addEventListener("change", ({ target: { value } }) => inTurn(() => amend({ note: value })));
byId("undo").addEventListener("click", (event) => {
  if (event.detail) event.target.blur(); // or the next Enter would undo again
  inTurn(undo);
});
byId("look").querySelector("button").addEventListener("click", () => inTurn(keepAndGoOn));
byId("essays").addEventListener("change", ({ target }) => {
  const chosen = target.value;
  target.blur();
  inTurn(() => load(chosen));
});

const phraseInAddress = () => location.hash.replace("#phrase-", "");
addEventListener("hashchange", () => {
  const asked = phraseInAddress();
  if (essay && asked) inTurn(() => load(essay.id, asked));
});

inTurn(async () => {
  const asked = new URLSearchParams(location.search).get("essay");
  const askedPhrase = phraseInAddress();
  queue = await call("adjudication/");
  const first = asked || (queue.essays.find(({ open }) => open) ?? queue.essays[0])?.id;
  if (first) await load(first, askedPhrase);
});
