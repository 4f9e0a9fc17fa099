import { element } from "../dom.js";
import { MANY } from "./chooser.js";
import { definition, plainDefinition } from "./definitions.js";

const SPOKEN = { offered: "suggested", "offered doubtful": "doubtful suggestion", accepted: "", chosen: "" };
const keyCap = (key) => element("kbd", { ariaHidden: "true" }, key);

/** Every field with all its levels. Built once; a new phrase only changes classes, so nothing moves. */
export class FieldsView {
  constructor(scheme, { choose, open }) {
    Object.assign(this, { scheme, choose, open });
    this.root = document.getElementById("fields");
    const ticks = element("div", { className: "ticks", role: "group", ariaLabel: "Yes-or-no fields" });
    const automatic = element("div", { className: "automatic" });
    this.rows = scheme.fields.map((field) => (field.isTick ? this.#tick(field) : this.#row(field)));
    for (const { field, node } of this.rows) {
      (field.isTick ? ticks : field.fill === "auto" ? automatic : this.root).append(node);
    }
    this.root.append(...[ticks, automatic].filter((group) => group.children.length));
  }

  #row(field) {
    const gloss = element("p", { className: "gloss", hidden: field.fill === "auto" });
    const name = element(
      "button",
      { className: "field-name", title: "Show the definitions", onclick: () => this.open(field) },
      keyCap(field.key),
      field.label,
    );
    const row = { field, gloss };
    row.chips = field.levels.map((level) => {
      const input = element("input", { type: "radio", name: field.id, onclick: () => this.choose(field, level.id) });
      const node = element("label", { title: plainDefinition(level) }, input, keyCap(level.key), level.name);
      node.onpointerenter = () => gloss.replaceChildren(...definition(level));
      node.onpointerleave = () => gloss.replaceChildren(...row.explanation);
      return { level, input, node };
    });
    const group = element("div", { className: "chips", role: "radiogroup", ariaLabel: field.label });
    group.append(...row.chips.map((chip) => chip.node));
    if (field.levels.length > MANY) {
      group.classList.add("folded");
      group.append(element("button", { className: "chip", onclick: name.onclick }, `All ${field.levels.length} levels…`));
    }
    row.node = element("div", { className: "field-row" }, name, group, gloss);
    row.node.dataset.field = field.id;
    return row;
  }

  #tick(field) {
    const input = element("input", { type: "checkbox" });
    input.onclick = () => this.choose(field, input.checked ? "yes" : "no");
    const level = this.scheme.level(field.id, "yes");
    const node = element("label", { title: plainDefinition(field, level) }, input, keyCap(field.key), field.label);
    node.dataset.field = field.id;
    return { field, node, chips: [{ level, input, node }] };
  }

  show(phrase, openField) {
    this.root.hidden = !phrase?.isTarget;
    if (this.root.hidden) return;
    const values = phrase.shownValues;
    const key = phrase.isDone ? phrase.feedback?.values : undefined;
    for (const row of this.rows) {
      const { id } = row.field;
      const isFixed = Boolean(this.scheme.fixing(id, values));
      const standing = phrase.standing(id, values[id]).replace(isFixed ? " doubtful" : "", "");
      for (const { level, input, node } of row.chips) {
        input.checked = level.id === values[id];
        input.ariaDescription = [input.checked && SPOKEN[standing], plainDefinition(level)].filter(Boolean).join(". ");
        const isMissedKey = key?.[id] && key[id] !== values[id] && (row.field.isTick || key[id] === level.id);
        node.className = `chip ${input.checked ? standing : ""} ${isMissedKey ? "key" : ""}`;
      }
      if (row.field.isTick) continue;
      row.node.classList.toggle("missing", !values[id]);
      row.node.classList.toggle("fixed", isFixed);
      row.node.classList.toggle("open", row.field === openField);
      const level = this.scheme.level(id, values[id]);
      row.explanation = level ? definition(level) : [row.field.gloss];
      row.gloss.replaceChildren(...row.explanation);
    }
  }

  /** The values in a sentence for screen readers: all that need judging, and the ticked flags. */
  describe(phrase) {
    const values = phrase.shownValues;
    const said = this.scheme.fields.filter((field) => !field.isTick || values[field.id] === "yes");
    return said
      .map(({ id, label }) => {
        const doubt = phrase.standing(id, values[id]).includes("doubtful") ? ", doubtful" : "";
        return `${label}: ${this.scheme.level(id, values[id])?.name ?? "missing"}${doubt}.`;
      })
      .join(" ");
  }
}
