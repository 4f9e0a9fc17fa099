import { element } from "../dom.js";
import { definition, plainDefinition } from "./definitions.js";

export const MANY = 13; // more options than this need a tighter layout

/** The list that a mode offers: levels with their definitions, reasons, or fields. */
export class Chooser {
  #menu;
  buttons = [];

  constructor() {
    this.root = document.getElementById("chooser");
  }

  /** `menu` is {title, gloss, questions, options: [{id, key, name, gloss, example}], pick, close, isPatient}. */
  show(menu, standingOf) {
    if (menu !== this.#menu) this.#build((this.#menu = menu));
    for (const [option, node] of this.buttons) node.className = `chip ${standingOf(option)}`;
  }

  #build(menu) {
    this.root.hidden = !menu;
    this.buttons = [];
    if (!menu) return this.root.replaceChildren();
    const { title, gloss = "", questions = [], options, pick, close } = menu;
    for (const option of options) {
      const parts = [element("kbd", {}, option.key), element("strong", {}, option.name), element("span", {}, ...definition(option))];
      this.buttons.push([option, element("button", { title: plainDefinition(option), onclick: () => pick(option) }, ...parts)]);
    }
    // A patient menu waits a moment, so that it does not flash at someone who knows the keys.
    this.root.classList.toggle("patient", Boolean(menu.isPatient));
    this.root.replaceChildren(
      element(
        "div",
        { className: "heading" },
        element("h3", { id: "chooser-title" }, title),
        element("button", { className: "small", onclick: close }, "Close ", element("kbd", {}, "Esc")),
      ),
      element("p", { className: "muted", hidden: !gloss }, gloss),
      element("ol", { hidden: !questions.length }, ...questions.map((question) => element("li", {}, question))),
      element("div", { className: options.length > MANY ? "options many" : "options" }, ...this.buttons.map(([, node]) => node)),
    );
  }
}
