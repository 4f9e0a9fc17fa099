// Aids for a rater. The form is an ordinary one, and the server checks everything again.
import { element } from "./dom.js";

function offerHighlighting(text, field) {
  const words = [...text.children];
  const marked = new Set(field.value.split(",").filter(Boolean).map(Number));
  const show = () => {
    words.forEach((word, place) => word.setAttribute("aria-pressed", marked.has(place)));
    field.value = [...marked].join(",");
  };
  const toggle = (place) => marked.delete(place) || marked.add(place);
  words.forEach((word, place) => {
    word.setAttribute("role", "button");
    word.tabIndex = place ? -1 : 0;
  });
  text.addEventListener("click", ({ target }) => {
    const selection = getSelection();
    if (!selection.isCollapsed) {
      words.forEach((word, place) => selection.containsNode(word.firstChild, true) && marked.add(place));
      selection.removeAllRanges();
    } else if (words.includes(target)) toggle(words.indexOf(target));
    show();
  });
  text.addEventListener("keydown", (event) => {
    const place = words.indexOf(event.target);
    const next = words[place + { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 10, ArrowUp: -10 }[event.key]];
    if (next) {
      [event.target.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    } else if (event.key === " " || event.key === "Enter") toggle(place);
    else return;
    event.preventDefault();
    show();
  });
  show();
}

function offerSliders(boxes, total) {
  const addUp = () => {
    const left = 100 - boxes.reduce((sum, box) => sum + Number(box.value), 0);
    total.value = left === 0 ? "All shared." : left > 0 ? `${left}% left.` : `${-left}% too much.`;
    boxes[0].setCustomValidity(left ? `The shares must add up to 100%: ${total.value}` : "");
  };
  for (const box of boxes) {
    // The box beside it serves keyboards and screen readers.
    const slider = element("input", { type: "range", step: 5, tabIndex: -1, ariaHidden: "true" });
    slider.value = box.value || 0;
    slider.addEventListener("input", () => (box.value = slider.value));
    box.addEventListener("input", () => (slider.value = box.value || 0));
    box.before(slider);
  }
  boxes[0].form.addEventListener("input", addUp);
  addUp();
}

const text = document.querySelector("#words");
if (text) offerHighlighting(text, document.querySelector("[name=clues]"));

const shares = [...document.querySelectorAll("[data-share]")];
if (shares.length) offerSliders(shares, document.querySelector("#total"));

const passage = document.querySelector(".passage");
if (passage) passage.scrollTop = passage.scrollHeight; // the gap is in its last sentence
