import { ApiError, pause, request } from "../api.js";
import { Shelf } from "./shelf.js";

const PATIENCE = 20_000;
const FIRST_RETRY = 500;
const LAST_RETRY = 5_000;

const isSignInFault = (error) => error.status === 401 || error.status === 403;
const isRefusal = (error) => error instanceof ApiError && error.status < 500 && ![408, 429].includes(error.status);
// Giving up on an answer is safe, because the server ignores a save that it already has.
const timely = (promise) => Promise.race([promise, pause(PATIENCE).then(() => Promise.reject(new TypeError("No answer")))]);

/**
 * Sends saves until the server has answered each. A refused one stays, with its `problem`, and holds up no other.
 * Fires "change", and "saved" with {entry, answer}.
 */
export class SaveQueue extends EventTarget {
  trouble = ""; // "offline" or "signed-out"
  #isStarted = false;
  #isSending = false;
  #delay = FIRST_RETRY;
  #timer;

  constructor({ queue, signedIn }) {
    super();
    Object.assign(this, { owner: queue, signedInUrl: signedIn });
    this.shelf = new Shelf(queue, () => {
      this.#changed();
      this.#sendIn(LAST_RETRY); // in case that tab is closed before it has sent them
    });
  }

  get entries() {
    return this.shelf.entries;
  }

  get waiting() {
    return this.entries.filter((entry) => !entry.problem);
  }

  start() {
    this.#isStarted = true;
    for (const event of ["online", "focus"]) addEventListener(event, () => this.#send());
    addEventListener("beforeunload", (event) => this.shelf.isFragile && event.preventDefault());
    this.#changed();
    this.#send();
  }

  /** A save holds the phrase's whole state, so it replaces those that it follows. */
  add(entry) {
    this.shelf.put({ at: Date.now(), ...entry });
    for (const id of entry.body.follows) this.shelf.remove(id);
    this.#changed();
    if (!this.trouble) this.#sendIn(0); // a timer, so that the next phrase is drawn first
  }

  retry(entry, changes = {}) {
    if (!this.shelf.has(entry.id)) return;
    this.shelf.put({ ...entry, problem: undefined, body: { ...entry.body, ...changes } });
    this.#changed();
    this.#send();
  }

  discard(entry) {
    this.shelf.remove(entry.id);
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  #sendIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(), delay);
  }

  async #send() {
    if (this.#isSending || !this.#isStarted) return;
    this.#isSending = true;
    const tried = new Set();
    let trouble = "";
    for (let entry; (entry = this.waiting.find((one) => !tried.has(one))); ) {
      tried.add(entry);
      try {
        await this.#deliver(entry);
        this.trouble = "";
        this.#changed();
      } catch (error) {
        trouble = isSignInFault(error) ? "signed-out" : "offline";
        // A server error may be this save's alone; without a connection or a sign-in, all would fail.
        if (isSignInFault(error) || error instanceof TypeError) break;
      }
    }
    this.#isSending = false;
    this.trouble = trouble;
    this.#delay = trouble ? Math.min(this.#delay * 1.5, LAST_RETRY) : FIRST_RETRY;
    if (trouble) this.#sendIn(this.#delay);
    this.#changed();
  }

  async #deliver(entry, isSignInFresh = false) {
    const waited = Math.max(0, Math.floor((Date.now() - entry.at) / 1000));
    try {
      const answer = await timely(request(entry.url, "PUT", { ...entry.body, waited }));
      this.shelf.remove(entry.id);
      this.dispatchEvent(new CustomEvent("saved", { detail: { entry, answer } }));
    } catch (error) {
      if (isSignInFault(error) && !isSignInFresh) {
        await this.#takeUpSignIn();
        return this.#deliver(entry, true);
      }
      if (!isRefusal(error)) throw error;
      const problem = { code: error.code, detail: error.message };
      if (this.shelf.has(entry.id)) this.shelf.put({ ...entry, problem });
      else this.shelf.remove(entry.id);
    }
  }

  /** Each sign-in has a new CSRF token. Only the owner's is taken, so nobody else can send these saves. */
  async #takeUpSignIn() {
    const { coder, csrf } = await timely(request(this.signedInUrl));
    if (coder !== this.owner) throw new ApiError(403, { code: "other_coder", detail: "Someone else is signed in." });
    document.body.dataset.csrf = csrf;
  }
}
