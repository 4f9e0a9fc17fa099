const SIGNS = ["?", "+", "."];

/** The key that a keydown stands for on any layout, or "" if the page should leave it alone. */
export function keyOf(event) {
  if (event.isComposing || event.keyCode === 229) return "";
  const key = character(event);
  // Some layouts need AltGr for a sign, and Windows reports that as Ctrl and Alt.
  if (event.getModifierState("AltGraph")) return SIGNS.includes(event.key) ? key : "";
  if (event.ctrlKey || event.metaKey) return key === "z" && !event.shiftKey && !event.altKey ? "Undo" : "";
  if (event.altKey) return "";
  return event.shiftKey && key.startsWith("Arrow") ? `Shift+${key}` : key;
}

function character({ key, code, shiftKey }) {
  if (/^[A-Z][A-Za-z\d]+$/.test(key)) return key; // a named key, such as Enter
  const typed = key.normalize("NFKC").toLowerCase();
  if (/^[a-z\d]$/.test(typed) || SIGNS.includes(typed)) return typed;
  // Cyrillic or Greek letters, and the French digit row, count as the key in the same place on a US keyboard.
  if (/^Key/.test(code) && /[\p{L}\p{M}]/u.test(typed)) return code.at(-1).toLowerCase();
  return /^Digit/.test(code) && !shiftKey ? code.at(-1) : typed;
}

/** Whether the focused control has its own use for this key. */
export function belongsToControl(target, key) {
  if (target.closest("dialog, textarea, select, .masthead")) return true;
  if (target.matches("button, a, summary")) return key === "Enter";
  return target.matches("[type=radio]") && key.includes("Arrow");
}
