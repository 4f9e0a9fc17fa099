import { askForFlag, showHelp } from "./dialogs.js";
import { addingPhrase, choosingField, choosingLevel, choosingReason, movingBoundaries } from "./modes.js";

const COMMANDS = {
  Enter: "accept", ArrowRight: "next", j: "next", ArrowLeft: "previous", k: "previous", g: "uncoded",
  u: "undo", Undo: "undo", Backspace: "undo", q: "flag", x: "exclude", "+": "add", "=": "add", z: "boundaries",
  ".": "oneField", "?": "help", Escape: "leave",
};

/** Where the coder is and what their keys do. It changes state and calls `changed`; the panel draws. */
export class Desk {
  current = undefined;
  mode = null;
  hint = "";
  spoken = "";
  isFinished = false; // nothing is left, and Enter opens the next essay

  constructor(sheet, text, { changed, finish }) {
    Object.assign(this, { sheet, scheme: sheet.scheme, text, changed, finish });
  }

  /** Returns whether the key was used. */
  press(key) {
    this.hint = "";
    const field = this.scheme.fields.find((one) => one.key.toLowerCase() === key);
    if (!this.mode?.press(key)) {
      if (Object.hasOwn(COMMANDS, key)) this[COMMANDS[key]]();
      else if (field) this.#pressField(field);
      else return false;
    }
    this.changed();
    return true;
  }

  /** A button's command. */
  run(command) {
    this.hint = "";
    if (command === "accept") this.press("Enter"); // an open mode has its own meaning for it
    else this[command]();
    this.changed();
  }

  click(segment) {
    this.hint = "";
    if (this.mode?.click) return this.mode.click(segment);
    const headed = this.sheet.headedAt(segment.start);
    const width = ({ state }) => state.span[1] - state.span[0];
    const around = this.sheet.stops.filter(({ state }) => state.span[0] <= segment.start && segment.start < state.span[1]);
    this.select(headed && !headed.isWithdrawn ? headed : around.sort((a, b) => width(a) - width(b))[0]);
  }

  #pressField(field) {
    if (!this.current?.isTarget) return;
    if (this.mode?.isLasting) this.say("Press Esc to reach the other fields.");
    else if (field.isTick) this.choose(field, this.current.shownValues[field.id] === "yes" ? "no" : "yes");
    else this.enter(choosingLevel(this, field, { isPatient: true }));
  }

  select(phrase) {
    if (!phrase) return;
    if (!this.mode?.stopsAt?.(phrase)) this.mode = null;
    Object.assign(this, { current: phrase, isFinished: false, spoken: "" });
    this.changed();
  }

  enter(mode) {
    this.mode = mode;
    const options = mode?.menu?.options.map(({ key, name }) => `${key}, ${name}`);
    this.speak(options ? `${mode.menu.title}: ${options.join("; ")}` : "");
  }

  say(hint) {
    this.hint = hint;
    this.changed();
  }

  speak(words) {
    this.spoken = words;
    this.changed();
  }

  edit(changes) {
    this.sheet.edit(this.current, changes);
    this.isFinished = false;
    this.changed();
  }

  /** Returns whether the level was allowed. */
  choose(field, levelId) {
    const objection = this.scheme.objection(field.id, levelId, this.current.shownValues);
    if (!this.mode?.isLasting) this.mode = null;
    this.say(objection);
    if (objection) return false;
    this.edit({ values: { ...this.current.state.values, [field.id]: levelId } });
    this.speak(`${field.label}: ${this.scheme.level(field.id, levelId).name}`);
    return true;
  }

  accept() {
    const phrase = this.current;
    if (this.isFinished || !phrase) return this.finish();
    this.mode = null;
    if (!phrase.isTarget) return this.moveOn(true);
    const [values, wasDone] = [phrase.shownValues, phrase.isDone];
    const [missing] = this.scheme.missing(values);
    if (missing) return this.enter(choosingLevel(this, missing, { isAsked: true }));
    this.edit({ values });
    if (wasDone) this.moveOn(true);
    else this.afterDeciding();
  }

  /** In practice the coder stays, to see the answer key. */
  afterDeciding() {
    if (this.sheet.essay.purpose !== "practice") this.moveOn();
  }

  /** Someone who reviews finished phrases goes through them in order; anyone else, to what is left. */
  moveOn(isReviewing = false) {
    const next = (isReviewing && this.sheet.neighbour(this.current, 1)) || this.#nextUncoded();
    if (next) this.select(next);
    else this.isFinished = true;
  }

  #nextUncoded() {
    return this.sheet.nextWhere(this.current, (phrase) => !phrase.isDone);
  }

  next() {
    this.select(this.sheet.neighbour(this.current, 1, this.mode?.stopsAt));
  }

  previous() {
    this.select(this.sheet.neighbour(this.current, -1, this.mode?.stopsAt));
  }

  uncoded() {
    const next = this.#nextUncoded() ?? this.sheet.nextWhere(this.current, (phrase) => phrase.state.flagged);
    if (next) this.select(next);
    else this.isFinished = true;
  }

  undo() {
    const phrase = this.sheet.undo();
    this.select(phrase?.isWithdrawn ? (this.sheet.nextWhere(phrase, () => true) ?? phrase) : phrase);
    this.say(phrase ? "Undone." : "Nothing to undo.");
  }

  flag() {
    if (this.current) askForFlag(this.current.state, (flag) => this.edit(flag));
  }

  exclude() {
    if (this.current?.isTarget) this.enter(choosingReason(this));
    else if (this.current) this.edit({ is_target: true, reason: "" });
  }

  add() {
    this.enter(addingPhrase(this));
  }

  boundaries() {
    if (this.current?.isTarget) this.enter(movingBoundaries(this));
  }

  oneField() {
    this.enter(this.mode?.isLasting ? null : choosingField(this));
  }

  help() {
    showHelp();
  }

  leave() {
    this.enter(null);
  }
}
