// Copies the link or token that is shown only once.
const button = document.getElementById("copy");
const shown = button.previousElementSibling;

button.addEventListener("click", async () => {
  shown.select();
  try {
    await navigator.clipboard.writeText(shown.value);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Press Ctrl-C"; // a page served over plain HTTP has no clipboard
  }
});
