import { element } from "../dom.js";

const SLOT = "▢\u00a0";
const LONGEST_BLOCK = 600; // segments; a longer paragraph goes on in a new block, since each is repainted whole
const SAMPLE_END = "Grey text lies beyond the sample, and is not coded.";
const NO_MARKS = { kind: "", open: "", close: "" };

/** The text, a span to each segment. Offsets are the server's, and are never counted here. */
export class EssayView {
  #marks = new Map();
  #lit = [];

  constructor({ segments, articles_hidden, sample_end }, clicked) {
    this.segments = segments.map((segment, index) => ({
      ...segment,
      end: segments[index + 1]?.start ?? segment.start + [...segment.text].length,
      isSpace: !segment.text.trim(),
      isWord: /^[\p{L}\p{N}]/u.test(segment.text),
      isBeyondSample: segment.start >= (sample_end ?? Infinity),
      node: element("span", { textContent: segment.text }),
    }));
    this.opening = articles_hidden ? SLOT : "";
    this.scroller = document.getElementById("reader");
    new ResizeObserver(() => this.#scroll()).observe(this.scroller);
    const root = document.getElementById("essay");
    root.append(...this.#paragraphs());
    const byNode = new Map(this.segments.map((segment) => [segment.node, segment]));
    root.addEventListener("click", ({ target }) => byNode.has(target) && clicked(byNode.get(target)));
  }

  #paragraphs() {
    const paragraphs = [element("p")];
    let first = 0;
    // The note waits for a new sentence, because the last targets are judged by the whole of theirs.
    const sampleEnd = this.segments.findIndex((segment, index) => segment.isBeyondSample && this.#opensSentence(index));
    this.segments.forEach(({ text, node, isSpace, isBeyondSample }, index) => {
      node.toggleAttribute("data-beyond", isBeyondSample);
      if (index === sampleEnd) {
        paragraphs.push(element("p", { className: "sample-end", textContent: SAMPLE_END }), element("p"));
        first = index;
      }
      const breaks = isSpace ? text.split(/\r\n|[\r\n]/).length - 1 : 0;
      const mayWrap = breaks === 1 || !this.#opensSentence(index + 1); // some writers double-space by hand
      const wrapsSentence = mayWrap && /^\p{Ll}/u.test(this.segments[index + 1]?.text ?? "");
      if (breaks) node.textContent = " ";
      paragraphs.at(-1).append(node);
      const isOverlong = index - first > LONGEST_BLOCK && this.#opensSentence(index + 1);
      if (!isOverlong && (!breaks || wrapsSentence)) return;
      paragraphs.at(-1).classList.toggle("continued", !breaks);
      paragraphs.push(element("p"));
      first = index;
    });
    return paragraphs;
  }

  #opensSentence(index) {
    return index > 1 && this.segments[index - 1].isSpace && /[.!?]$/.test(this.segments[index - 2].text);
  }

  indexAt(offset) {
    let [low, high] = [0, this.segments.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.segments[middle].start <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  within([start, end]) {
    return start < end ? this.segments.slice(this.indexAt(start), this.indexAt(end - 1) + 1) : [];
  }

  textOf(span) {
    return this.within(span).map((segment) => segment.node.textContent).join("");
  }

  /** The nearest segment on one side of the one at this offset. */
  beside(offset, step, test = (segment) => !segment.isSpace) {
    for (let index = this.indexAt(offset) + step; this.segments[index]; index += step) {
      if (test(this.segments[index])) return this.segments[index];
    }
    return undefined;
  }

  earlierMentions({ head }) {
    const at = this.indexAt(head[0]);
    const lemma = (segment) => segment.noun ?? segment.text.toLowerCase();
    const noun = lemma(this.segments[at]);
    return this.segments.slice(0, at).filter((segment) => segment.noun && lemma(segment) === noun);
  }

  /** Brackets show each target's extent, and its head shows its state. Only what changed is touched. */
  mark(phrases) {
    const marks = new Map();
    const at = (segment) => marks.get(segment) ?? marks.set(segment, { ...NO_MARKS }).get(segment);
    for (const phrase of phrases.filter((one) => !one.isWithdrawn)) {
      for (const segment of this.within(phrase.head)) at(segment).kind = kindOf(phrase);
      if (!phrase.isTarget) continue;
      at(this.segments[this.indexAt(phrase.state.span[0])]).open += "[";
      at(this.segments[this.indexAt(phrase.state.span[1] - 1)]).close += "]";
    }
    for (const segment of new Set([...this.#marks.keys(), ...marks.keys()])) {
      const [old, now] = [this.#marks, marks].map((map) => map.get(segment) ?? NO_MARKS);
      const { node } = segment;
      if (old.kind !== now.kind) node.className = now.kind;
      if (old.open !== now.open) node.dataset.open = now.open && now.open + this.opening;
      if (old.close !== now.close) node.dataset.close = now.close;
    }
    this.#marks = marks;
  }

  /** `lights` is {class name: segments}. */
  light(lights) {
    for (const [node, name] of this.#lit) node.classList.remove(name);
    this.#lit = Object.entries(lights).flatMap(([name, segments]) => segments.map(({ node }) => [node, name]));
    for (const [node, name] of this.#lit) node.classList.add(name);
  }

  /** Once only, so that the coder can scroll back to read while they choose. */
  reveal({ node }) {
    if (node === this.revealed) return;
    this.revealed = node;
    this.#scroll();
  }

  /** Seldom and far, so that the text does not creep under the reader's eyes. */
  #scroll() {
    if (!this.revealed) return;
    const frame = this.scroller.getBoundingClientRect();
    const place = (this.revealed.getBoundingClientRect().top - frame.top) / frame.height;
    if (place < 0.04 || place > 0.8) this.scroller.scrollTop += (place - 0.4) * frame.height;
  }
}

function kindOf(phrase) {
  if (!phrase.isStop) return "candidate";
  const state = phrase.isTarget ? phrase.isDone && "done" : "struck";
  return ["head", state, phrase.state.flagged && "flagged"].filter(Boolean).join(" ");
}
