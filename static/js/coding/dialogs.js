const byId = (id) => document.getElementById(id);

export const showHelp = () => byId("help-dialog").showModal();

/** Calls back with {flagged, note} unless the coder cancels. It does so at once, before the next key is read. */
export function askForFlag({ flagged, note }, decided) {
  const [dialog, box] = [byId("flag-dialog"), byId("note")];
  const form = dialog.querySelector("form");
  box.value = note;
  byId("unflag").hidden = !flagged;
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    form.requestSubmit(form.querySelector("[value=flag]"));
  };
  form.onsubmit = ({ submitter: { value } }) => {
    if (value) decided({ flagged: value === "flag", note: box.value.toWellFormed().replaceAll("\0", "").trim() });
  };
  dialog.showModal();
}
