import { element } from "../dom.js";
import { Chooser } from "./chooser.js";
import { FieldsView } from "./fields-view.js";
import { choosingLevel } from "./modes.js";
import { remarksOn } from "./remarks.js";

const PURPOSES = { practice: "Practice", recode: "Second pass" };
const CONTEXT = 36; // characters on each side of the last mention
const byId = (id) => document.getElementById(id);

/** Live regions speak whenever they are written to, so the same words are not written twice. */
function write(id, words) {
  if (byId(id).textContent !== words) byId(id).textContent = words;
}

/** Draws the desk's state. */
export class Panel {
  chooser = new Chooser();

  constructor(desk) {
    Object.assign(this, { desk, sheet: desk.sheet, text: desk.text });
    this.fields = new FieldsView(desk.scheme, {
      choose: (field, level) => desk.choose(field, level),
      open: (field) => desk.enter(choosingLevel(desk, field)),
    });
    const purpose = PURPOSES[this.sheet.essay.purpose];
    Object.assign(byId("purpose"), { hidden: !purpose, textContent: purpose });
  }

  draw() {
    const { current, mode, hint, spoken, isFinished } = this.desk;
    const mentions = current ? this.text.earlierMentions(current) : [];
    const remarks = this.#remarks();
    this.#drawProgress();
    this.#drawHeading(current, mentions);
    byId("remarks").replaceChildren(...remarks.map(([kind, words]) => element("p", { className: `notice ${kind}` }, words)));
    this.fields.show(current, mode?.field);
    this.fields.root.inert = Boolean(mode?.menu && !mode.menu.isPatient); // the list covers it
    const shown = mode?.field && current.shownValues[mode.field.id];
    this.chooser.show(mode?.menu, ({ id }) => (shown && id === shown ? current.standing(mode.field.id, id) : ""));
    write("hint", hint || mode?.hint || this.#usualHint());
    write("accept", mode?.acceptLabel ?? (isFinished || !current ? "Next essay" : current.isDone ? "Go on" : "Accept"));
    write("exclude", current?.isTarget === false ? "Restore" : "Not a target");
    write("spoken", spoken || this.#announcement(mentions, remarks));
    byId("undo").ariaDisabled = String(!this.sheet.canUndo);
    byId("one-field").ariaPressed = String(Boolean(mode?.isLasting));
    this.#drawText(current, mentions, mode?.cursor);
  }

  #usualHint() {
    const { current } = this.desk;
    const isEmpty = this.sheet.essay.starts_empty && current && !current.isDone;
    return isEmpty ? "Nothing is suggested in this essay. Enter asks for each missing value in turn." : "";
  }

  #remarks() {
    const { current, isFinished } = this.desk;
    const remarks = current ? remarksOn(current, this.sheet) : [];
    if (!isFinished) return remarks;
    const flags = this.sheet.stops.filter((phrase) => phrase.state.flagged).length;
    const flagged = flags ? ` You flagged ${flags}; g goes there.` : "";
    return [["success", `Every phrase in this essay is coded.${flagged} Enter opens the next essay.`], ...remarks];
  }

  #drawProgress() {
    const { stops } = this.sheet;
    const done = stops.filter((phrase) => phrase.isDone).length;
    Object.assign(byId("progress"), { max: stops.length || 1, value: done });
    write("count", `${done} of ${stops.length}`);
  }

  #drawHeading(phrase, mentions) {
    if (!phrase) return write("phrase", "No targets were found in this essay");
    const { text } = this;
    const { head, state } = phrase;
    const [before, after] = [text.textOf([state.span[0], head[0]]), text.textOf([head[1], state.span[1]])];
    byId("phrase").replaceChildren(phrase.isTarget ? text.opening : "", before, element("b", {}, text.textOf(head)), after);
    const [kind, label] = phrase.isTarget ? ["done", "Done"] : ["", "Excluded"];
    Object.assign(byId("phrase-state"), { hidden: !phrase.isDone, className: `tag ${kind}`, textContent: label });
    const last = mentions.at(-1);
    if (!last) return write("mentions", "First mention of this noun");
    byId("mentions").replaceChildren(
      `${mentions.length} earlier ${mentions.length === 1 ? "mention" : "mentions"}: …`,
      text.textOf([Math.max(0, last.start - CONTEXT), last.start]).trimStart(),
      element("span", { className: "mention" }, last.text),
      `${text.textOf([last.end, last.end + CONTEXT]).trimEnd()}…`,
    );
  }

  #drawText(phrase, mentions, cursor) {
    const { text } = this;
    const head = phrase ? text.within(phrase.head) : [];
    text.mark(this.sheet.phrases);
    text.light({
      mention: mentions,
      current: phrase ? text.within(phrase.state.span) : [],
      "current-head": head,
      cursor: cursor ? [cursor] : [],
    });
    if (cursor ?? head[0]) text.reveal(cursor ?? head[0]);
  }

  #announcement(mentions, remarks) {
    const { current } = this.desk;
    if (!current) return "";
    const { stops } = this.sheet;
    const place = current.isStop ? `${stops.indexOf(current) + 1} of ${stops.length}${current.isDone ? ", done" : ""}.` : "";
    const codes = current.isTarget ? this.fields.describe(current) : "";
    const said = remarks.map(([, words]) => words);
    return [`${this.text.textOf(current.state.span)}.`, place, ...said, `Earlier mentions: ${mentions.length}.`, codes].join(" ");
  }
}
