import { request } from "../api.js";
import { element } from "../dom.js";

const count = (number) => `${number} ${number === 1 ? "save" : "saves"}`;
const button = (label, onclick) => element("button", { className: "small", onclick }, label);
const notice = (kind, ...parts) => element("div", { className: `notice ${kind}` }, ...parts);

/** Says whether the server has everything, and lets the coder settle what it would not take. */
export class SaveStatus {
  #shown = "";

  /** `describer` knows the open essay, if there is one: {name(entry), differences(entry, stored)}. */
  constructor(queue, describer = null) {
    Object.assign(this, { queue, describer });
    this.label = document.getElementById("save-state");
    this.box = document.getElementById("save-problems");
    queue.addEventListener("change", () => this.#draw());
  }

  #draw() {
    const { entries, trouble, shelf } = this.queue;
    const problems = entries.filter((entry) => entry.problem);
    const [kind, text] = summary(entries.length, problems.length, trouble);
    this.label.ariaLive = trouble ? "polite" : "off";
    if (this.label.textContent !== text) this.label.textContent = text;
    this.label.dataset.state = kind;
    const isSignedOut = trouble === "signed-out";
    const isAtRisk = shelf.isFragile && Boolean(trouble);
    const shown = JSON.stringify([isSignedOut, isAtRisk, problems.map((entry) => entry.id)]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.box.replaceChildren(...problems.map((entry) => this.#problem(entry)));
    if (isAtRisk) this.box.prepend(notice("error", "This browser cannot store your codes. Keep this tab open until it says Saved."));
    if (isSignedOut) {
      const link = element("a", { href: this.box.dataset.signIn, target: "_blank" }, "Sign in again in a new tab");
      this.box.prepend(notice("warning", "You are no longer signed in. Your codes are kept in this browser. ", link, " and they will be sent."));
    }
  }

  #problem(entry) {
    const name = this.describer?.name(entry);
    const place = name ? element("strong", {}, `“${name}”`) : element("a", { href: entry.page }, entry.title);
    const row = notice("error", place, ` is not saved. ${entry.problem.detail} `);
    const retry = button("Try again", () => this.queue.retry(entry));
    const discard = button("Discard my change", () => this.#discard(entry));
    row.append(retry, discard);
    if (name && entry.problem.code === "stale_coding") {
      request(entry.url).then((stored) => {
        retry.before(`${this.describer.differences(entry, stored)} `);
        retry.replaceWith(button("Keep this version", () => this.queue.retry(entry, { revision: stored.revision })));
        discard.textContent = "Keep the other version";
      }, console.warn);
    }
    return row;
  }

  #discard(entry) {
    this.queue.discard(entry);
    if (this.describer?.name(entry)) location.reload();
  }
}

function summary(unsaved, refused, trouble) {
  if (refused) return ["refused", `${count(refused)} refused`];
  if (!unsaved) return ["saved", "Saved"];
  if (trouble === "offline") return ["waiting", `No connection: ${count(unsaved)} kept here`];
  return trouble ? ["waiting", `Signed out: ${count(unsaved)} kept here`] : ["saving", "Saving…"];
}
