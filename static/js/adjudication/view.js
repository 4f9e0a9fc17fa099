// Draws the essay and the panel. What a click should do comes in `on`.
import { element } from "../dom.js";
import { answerOf, finalOf, finalSpan, isDecided, isOpen, labelOf, optionsFor, partsOf, setup } from "./options.js";

const SLOT = "▢ ";
export const byId = (id) => document.getElementById(id);

export function drawQueue(queue, essay) {
  const name = (entry) => `${entry.title}: ${entry.open ? `${entry.open} open` : "settled"}`;
  byId("essays").replaceChildren(...queue.essays.map((entry) => new Option(name(entry), entry.id)));
  byId("essays").value = essay?.id ?? "";
  byId("essays").hidden = !queue.essays.length;
  const total = (count) => queue.essays.reduce((sum, entry) => sum + entry[count], 0);
  const looks = total("second_looks") ? ` (${total("second_looks")} for another look)` : "";
  const open = total("open") ? `${total("open").toLocaleString("en")} to settle${looks}` : "Everything is settled";
  byId("left").textContent = queue.essays.length ? `${open} · ${total("decided").toLocaleString("en")} decided` : "";
  byId("settled").hidden = !essay || total("open") > 0;
  const notices = [
    queue.withheld && `Essays withheld because you still have to code them: ${queue.withheld}. That keeps your coding blind.`,
    queue.hidden && `Noun phrases whose article is in question: ${queue.hidden}. A lead can show the articles and settle them.`,
  ].filter(Boolean);
  byId("withheld").textContent = notices.join(" ");
  byId("withheld").hidden = !notices.length;
  byId("nothing").hidden = Boolean(essay);
  byId("desk").hidden = byId("keys").hidden = !essay;
}

export function drawEssay(essay, current, on) {
  byId("about").textContent = [essay.title, essay.about].filter(Boolean).join(" · ");
  const { start, end } = finalSpan(current);
  if (start === null) {
    const [left, words, right] = current.quotation;
    byId("text").replaceChildren(`… ${left} `, element("span", { className: "current" }, words), ` ${right} …`);
    return;
  }
  const covers = (span, segment) => span.start <= segment.start && segment.start < span.end;
  const width = (phrase) => finalSpan(phrase).end - finalSpan(phrase).start;
  const innermostFirst = essay.phrases.toSorted((a, b) => width(a) - width(b));
  const nodes = essay.segments.map((segment) => {
    const here = innermostFirst.filter((phrase) => covers(finalSpan(phrase), segment));
    const node = element("span", {}, setup.masked && segment.start === start ? SLOT : "", segment.text);
    node.classList.toggle("current", covers({ start, end }, segment));
    node.classList.toggle("proposed", current.spans.some((span) => span.coders.length && covers(span, segment)));
    node.classList.toggle("open", here.some(isOpen));
    node.classList.toggle("decided", here.some((phrase) => phrase.decision.exists));
    if (here.length) {
      node.classList.add("phrase-link");
      node.onclick = () => on.phrase(here.find(isOpen) ?? here[0]);
    }
    return node;
  });
  byId("text").replaceChildren(...nodes);
  byId("text").querySelector(".current")?.scrollIntoView({ block: "center" });
}

export function drawPanel(phrase, part, on) {
  const { start, words } = finalSpan(phrase);
  byId("words").textContent = setup.masked && start !== null ? SLOT + words : words;
  byId("history").href = `${setup.pages}phrases/${phrase.id}/history/`;
  if (document.activeElement !== byId("note")) byId("note").value = phrase.decision.note;
  const changes = phrase.answers.filter((answer) => answer.changed.length);
  const described = changes.map((answer) => `${answer.coder} changed ${answer.changed.map(labelOf).join(", ")}`);
  byId("look").firstChild.textContent = `${described.join("; ") || "A code changed"} after this was decided.`;
  byId("look").hidden = !phrase.second_look;
  const noted = phrase.answers.filter((answer) => answer.note || answer.flagged);
  byId("notes").replaceChildren(...noted.map(noteItem));
  byId("question").replaceChildren(...question(phrase, part, on));
  byId("answers").replaceChildren(...answerTable(phrase, part, on));
}

function noteItem({ coder, note, flagged }) {
  const flag = flagged ? element("span", { className: "tag warning" }, "flagged") : "";
  return element("li", {}, element("strong", {}, coder), " ", flag, " ", note);
}

function question(phrase, part, on) {
  const button = (option) => {
    const keys = option.keys.map((key) => element("kbd", {}, key));
    const node = element("button", { title: option.gloss, ariaPressed: option.chosen }, ...keys);
    const isTerse = setup.fields[part] && !option.coders.length;
    node.append(element("strong", {}, option.name), isTerse ? "" : element("span", { className: "muted" }, option.gloss));
    if (option.coders.length) node.append(element("em", {}, option.coders.join(", ")));
    node.onclick = (event) => event.detail < 2 && on.choose(option); // a double click answers once
    return node;
  };
  const options = optionsFor(phrase, part);
  const group = (className, given) =>
    element("div", { className }, ...options.filter((option) => option.coders.length > 0 === given).map(button));
  return [element("h3", {}, labelOf(part)), group("given", true), group("others", false)];
}

function answerTable(phrase, current, on) {
  const headings = ["Field", ...phrase.answers.map((answer) => answer.coder), "Final"];
  const rows = partsOf(phrase).map((part) => {
    const cells = phrase.answers.map((answer) => {
      const title = answerOf(phrase, answer, part);
      return element("td", { className: answer.changed.includes(part) ? "changed" : "", title }, title);
    });
    const asked = phrase.questions.includes(part);
    const className = asked ? "tag warning" : isDecided(phrase, part) ? "tag done" : "";
    const final = element("td", {}, element("span", { className }, asked ? "open" : finalOf(phrase, part)));
    const row = element("tr", { onclick: () => on.part(part) }, element("th", {}, labelOf(part)), ...cells, final);
    row.ariaCurrent = part === current;
    return row;
  });
  const head = element("tr", {}, ...headings.map((heading) => element("th", {}, heading)));
  return [element("thead", {}, head), element("tbody", {}, ...rows)];
}
