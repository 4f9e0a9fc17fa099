import { Phrase } from "./phrase.js";

const FOLLOWS_KEPT = 200;
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** The essay's phrases. Every edit goes through here, onto the undo stack and into the queue of saves. */
export class Worksheet {
  #history = [];

  constructor(essay, scheme, queue, { api, title }) {
    Object.assign(this, { essay, scheme, queue, api, title });
    this.phrases = essay.phrases.map((data) => new Phrase(scheme, data));
    for (const entry of queue.entries) if (this.holds(entry)) this.#resume(entry);
  }

  get stops() {
    return this.phrases.filter((phrase) => phrase.isStop);
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** The first stop after this phrase that passes the test, going round to the essay's start. */
  nextWhere(from, test) {
    const at = this.phrases.indexOf(from) + 1;
    return [...this.phrases.slice(at), ...this.phrases.slice(0, at)].find((one) => one.isStop && test(one));
  }

  neighbour(from, step, test = () => true) {
    const at = this.phrases.indexOf(from);
    const side = step > 0 ? this.phrases.slice(at + 1) : this.phrases.slice(0, Math.max(at, 0)).reverse();
    return side.find((phrase) => phrase.isStop && test(phrase));
  }

  headedAt(offset) {
    return this.phrases.find(({ head }) => head[0] <= offset && offset < head[1]);
  }

  /** The phrase that this word heads. If there was none, it is no target yet. */
  phraseFor(word) {
    if (!this.headedAt(word[0])) {
      this.phrases.push(new Phrase(this.scheme, { head: word, span: word, added: true, is_target: false }));
      this.phrases.sort((a, b) => a.head[0] - b.head[0]);
    }
    return this.headedAt(word[0]);
  }

  edit(phrase, changes) {
    const state = { ...phrase.state, ...changes };
    state.values = this.scheme.settled(state.values, phrase.state.values);
    if (JSON.stringify(state) === JSON.stringify(phrase.state)) return;
    this.#history.push([phrase, phrase.state]);
    this.#save(phrase, state);
  }

  /** Returns the phrase that it changed back. */
  undo() {
    const [phrase, state] = this.#history.pop() ?? [];
    if (phrase) this.#save(phrase, state);
    return phrase;
  }

  /** An added phrase goes by its head, because it may be coded long before the server gives it an id. */
  urlOf(phrase) {
    const path = phrase.added ? `essays/${this.essay.id}/words/${phrase.head[0]}` : `phrases/${phrase.id}`;
    return `${this.api}${path}/coding/`;
  }

  holds({ page, body }) {
    return page === location.pathname && body.purpose === this.essay.purpose;
  }

  phraseOf(entry) {
    return this.phrases.find((phrase) => phrase.follows.includes(entry.id));
  }

  #save(phrase, state) {
    phrase.wasMoved ||= phrase.added || String(state.span) !== String(phrase.firstSpan);
    phrase.state = state;
    const { revision, follows, receipt } = phrase;
    const { purpose, articles_hidden } = this.essay;
    const id = newId();
    const span = phrase.wasMoved ? state.span : undefined;
    phrase.follows = [...follows, id].slice(-FOLLOWS_KEPT);
    this.queue.add({
      id,
      url: this.urlOf(phrase),
      page: location.pathname,
      title: this.title,
      head: phrase.head,
      body: { ...state, span, id, revision, follows, receipt, purpose, articles_hidden },
    });
  }

  /** Shows a save that was still waiting when the page was last left. */
  #resume({ id, url, head, body }) {
    const sameText = body.articles_hidden === this.essay.articles_hidden;
    const phrase = this.phrases.find((one) => this.urlOf(one) === url) ?? (sameText && this.phraseFor(head));
    if (!phrase) return;
    const { is_target, reason, flagged, note } = body;
    const span = (sameText && body.span) || phrase.state.span;
    phrase.state = { is_target, reason, values: this.scheme.known(body.values), flagged, note, span };
    phrase.wasMoved = sameText && Boolean(body.span);
    phrase.revision = body.revision;
    phrase.follows = [...body.follows, id].slice(-FOLLOWS_KEPT);
  }
}
