// While a mode is open it has the keys and clicks first. `press` returns whether it used the key.

const REASON_KEYS = "123456789abcdefghijklmnopqrstuvwxyz";
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const END_STEPS = { "Shift+ArrowLeft": -1, "Shift+ArrowRight": 1, ArrowUp: -1, ArrowDown: 1 };

function menuMode(desk, menu) {
  return {
    menu: { ...menu, close: () => desk.enter(null) },
    press(key) {
      const option = menu.options.find((one) => one.key.toLowerCase() === key);
      if (option) menu.pick(option);
      else if (key === "Backspace") desk.enter(null);
      else if (key.length === 1 || key === "Enter") desk.say("Press one of the listed keys, or Esc to close the list.");
      else return false;
      return true;
    },
  };
}

const levelsOf = ({ label, gloss, questions, levels }) => ({ title: label, gloss, questions, options: levels });

/** With `isAsked`, Enter found the field missing, and the next missing one opens after it. */
export function choosingLevel(desk, field, { isAsked = false, isPatient = false } = {}) {
  const pick = (level) => {
    if (!desk.choose(field, level.id) || !isAsked) return;
    const [next] = desk.scheme.missing(desk.current.shownValues);
    if (next) desk.enter(choosingLevel(desk, next, { isAsked }));
    else desk.say("Check the other fields, then press Enter.");
  };
  return { ...menuMode(desk, { ...levelsOf(field), pick, isPatient }), field };
}

export function choosingReason(desk) {
  const options = Object.entries(desk.scheme.reasons).map(([id, gloss], index) => ({
    id,
    gloss,
    key: REASON_KEYS[index] ?? "",
    name: id.replaceAll("_", " "),
  }));
  const pick = ({ id }) => {
    desk.edit({ is_target: false, reason: id });
    desk.enter(null);
    desk.afterDeciding();
  };
  return menuMode(desk, { title: "Why is it not a target?", options, pick });
}

export function choosingField(desk) {
  const options = desk.scheme.fields.map((field) => ({ field, key: field.key, name: field.label, gloss: field.gloss }));
  const pick = ({ field }) => {
    const mode = oneField(desk, field);
    const needed = desk.sheet.stops.filter(mode.stopsAt);
    if (!needed.length) return desk.say(`No phrase here needs ${field.label}.`);
    desk.enter(mode);
    desk.select(needed.find((phrase) => !phrase.state.values[field.id]) ?? needed[0]);
  };
  return menuMode(desk, { title: "Go through the essay with which field?", options, pick });
}

function oneField(desk, field) {
  const stopsAt = (phrase) => phrase.isTarget && !desk.scheme.fixing(field.id, phrase.shownValues);
  const pick = ({ id }) => {
    if (!desk.choose(field, id)) return;
    const next = desk.sheet.neighbour(desk.current, 1, stopsAt);
    if (next) return desk.select(next);
    desk.enter(null);
    desk.say(`That was the last phrase for ${field.label}.`);
  };
  return {
    field,
    stopsAt,
    isLasting: true,
    hint: `${field.label} only: a level’s key codes it, Enter keeps the marked one, Backspace undoes.`,
    menu: { ...levelsOf(field), pick, close: () => desk.enter(null) },
    press(key) {
      const shown = desk.current.shownValues[field.id];
      const level = field.levels.find((one) => (key === "Enter" ? one.id === shown : one.key.toLowerCase() === key));
      if (level) pick(level);
      else if (key === "Enter") desk.say(`Choose a level of ${field.label}.`);
      return Boolean(level) || key === "Enter";
    },
  };
}

export function addingPhrase(desk) {
  const { text, sheet } = desk;
  const isWord = (segment) => segment.isWord;
  return {
    hint: "Click the head noun of the missed phrase, or reach it with ← → and press Enter.",
    cursor: desk.current ? text.within(desk.current.head)[0] : text.segments.find(isWord),
    click(segment) {
      if (!segment?.isWord) return;
      if (segment.isBeyondSample) return desk.say("This word lies beyond the end of the sample.");
      const phrase = sheet.phraseFor([segment.start, segment.end]);
      desk.select(phrase);
      if (phrase.isTarget) return desk.say("This word already heads a target.");
      desk.edit({ is_target: true, reason: "" });
      if (phrase.added) desk.enter(movingBoundaries(desk));
    },
    press(key) {
      if (key === "Enter") this.click(this.cursor);
      if (key in STEPS && this.cursor) {
        this.cursor = text.beside(this.cursor.start, STEPS[key], isWord) ?? this.cursor;
        desk.speak(this.cursor.text);
      }
      return key === "Enter" || key in STEPS;
    },
  };
}

export function movingBoundaries(desk) {
  const { text } = desk;
  const move = (start, end) => {
    const { head, state } = desk.current;
    desk.edit({ span: [Math.min(start ?? state.span[0], head[0]), Math.max(end ?? state.span[1], head[1])] });
    desk.speak(text.textOf(desk.current.state.span));
  };
  return {
    hint: "Click the first and the last word, or move the start with ← → and the end with ↑ ↓. Enter finishes.",
    acceptLabel: "Finish",
    click({ start, end, isSpace }) {
      const { head } = desk.current;
      if (!isSpace) move(start < head[1] ? start : undefined, end > head[0] ? end : undefined);
    },
    press(key) {
      const [start, end] = desk.current.state.span;
      if (key in STEPS) move(text.beside(start, STEPS[key])?.start, undefined);
      else if (key in END_STEPS) move(undefined, text.beside(end - 1, END_STEPS[key])?.end);
      else if (key === "Enter" || key === "z") desk.enter(null);
      else return false;
      return true;
    },
  };
}
