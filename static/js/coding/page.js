// Loads the essay and wires the coding page together.
import { ApiError, pause, request } from "../api.js";
import { Desk } from "./desk.js";
import { EssayView } from "./essay-view.js";
import { belongsToControl, keyOf } from "./keys.js";
import { Panel } from "./panel.js";
import { SaveQueue } from "./queue.js";
import { differences } from "./remarks.js";
import { SaveStatus } from "./save-status.js";
import { Scheme } from "./scheme.js";
import { Worksheet } from "./worksheet.js";

const REPEATABLE = /Arrow|^[jk]$/; // a held Enter would accept phrases unread
const byId = (id) => document.getElementById(id);
const root = byId("coding");

const queue = new SaveQueue(byId("save-problems").dataset);
const essay = await loadEssay();
const scheme = new Scheme(JSON.parse(byId("scheme").textContent), essay.articles_hidden);
const sheet = new Worksheet(essay, scheme, queue, root.dataset);
const text = new EssayView(essay, (segment) => desk.click(segment));
const desk = new Desk(sheet, text, { changed: drawSoon, finish: openNextEssay });
const panel = new Panel(desk);
let isDrawDue = false;
let addressTimer;

async function loadEssay() {
  for (;;) {
    try {
      return await request(`${root.dataset.api}essays/${root.dataset.essay}/`);
    } catch (error) {
      byId("phrase").textContent = error instanceof ApiError ? error.message : "No connection. Trying again…";
      await pause(3000);
    }
  }
}

/** One key may change several things; they are drawn together, before the next key is read. */
function drawSoon() {
  if (isDrawDue) return;
  isDrawDue = true;
  queueMicrotask(() => {
    isDrawDue = false;
    panel.draw();
    fetchAnswerKey(desk.current);
    clearTimeout(addressTimer); // browsers limit how often the address may change
    addressTimer = setTimeout(showAddress, 300);
  });
}

function showAddress() {
  history.replaceState(null, "", desk.current?.id ? `#phrase-${desk.current.id}` : location.pathname);
}

const addressed = () => sheet.phrases.find(({ id }) => location.hash === `#phrase-${id}`);

/** A new practice coding gets its feedback with the save; one from an earlier visit has to ask. */
function fetchAnswerKey(phrase) {
  if (essay.purpose !== "practice" || !phrase?.isDone || !phrase.revision || phrase.feedback || phrase.hasAsked) return;
  phrase.hasAsked = true;
  request(sheet.urlOf(phrase)).then(({ feedback }) => {
    phrase.feedback ??= feedback;
    drawSoon();
  }, console.warn);
}

/** The server picks the next essay from what it has been sent. */
async function openNextEssay() {
  const isSending = () => queue.waiting.some((entry) => sheet.holds(entry));
  if (isSending()) desk.say("The next essay opens when these codes are saved.");
  while (isSending()) await pause(50);
  if (desk.isFinished || !desk.current) location.assign(root.dataset.next);
}

queue.addEventListener("saved", ({ detail: { entry, answer } }) => {
  const phrase = sheet.phraseOf(entry);
  if (!phrase) return;
  phrase.revision = answer.revision;
  phrase.feedback = answer.feedback ?? phrase.feedback;
  if (answer.feedback) desk.speak("");
  if (!answer.done && !scheme.missing(entry.body.values).length) desk.say("The scheme has changed. Reload to see its new fields.");
});

new SaveStatus(queue, {
  name: (entry) => sheet.phraseOf(entry) && text.textOf(sheet.phraseOf(entry).state.span),
  differences: (entry, stored) => differences(entry.body, stored, scheme, text),
});

document.addEventListener("keydown", (event) => {
  const key = keyOf(event);
  if (!key || belongsToControl(event.target, key) || document.querySelector("dialog[open]")) return;
  if (event.repeat && !REPEATABLE.test(key)) return key === "Enter" && event.preventDefault();
  if (desk.press(key)) event.preventDefault();
});

// After a click the keys must work as before, so the clicked control does not keep the focus.
root.addEventListener("click", ({ target, detail }) => {
  if ((detail && target.closest("button, input")) || !target.isConnected || target.closest("#chooser")) byId("panel").focus();
  const command = target.closest("[data-command]")?.dataset.command;
  if (command) desk.run(command);
});
addEventListener("hashchange", () => desk.select(addressed()));

desk.select(addressed() ?? sheet.stops.find((phrase) => !phrase.isDone) ?? sheet.stops[0]);
drawSoon();
byId("panel").focus();
queue.start();
