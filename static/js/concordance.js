const form = document.querySelector("[data-selecting]");
const wholePage = form?.querySelector("[data-whole-page]");

if (wholePage) {
  const boxes = [...form.querySelectorAll("[name=line]")];
  const everything = form.elements.all;
  let anchor = 0;

  const show = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    const count = everything.checked ? Number(form.dataset.total) : ticked;
    wholePage.checked = ticked === boxes.length;
    wholePage.indeterminate = ticked > 0 && ticked < boxes.length;
    form.querySelector("[data-count]").textContent = `${count.toLocaleString("en")} selected`;
    form.querySelector("[data-preview]").disabled = !count;
  };

  form.addEventListener("click", ({ target, shiftKey }) => {
    if (target === wholePage || target === everything) {
      for (const box of boxes) box.checked = target.checked;
    } else if (boxes.includes(target)) {
      const place = boxes.indexOf(target);
      const range = shiftKey ? boxes.slice(Math.min(anchor, place), Math.max(anchor, place) + 1) : [];
      for (const box of range) box.checked = target.checked;
      anchor = place;
    } else {
      return;
    }
    if (target !== everything) everything.checked = false;
    show();
  });
  addEventListener("pageshow", show); // also after Back, when the browser has restored the ticks
}

// Addresses are bookmarked and shared, so leave out what was not chosen.
document.querySelector(".sieve")?.addEventListener("formdata", ({ target, formData }) => {
  for (const [name, value] of [...formData]) if (!value || (name === "in" && value === "phrase")) formData.delete(name);
  const columns = [...target.querySelectorAll("[name=show]")];
  const wasChosen = new URLSearchParams(location.search).has("show");
  if (!wasChosen && columns.every((box) => box.checked === box.defaultChecked)) formData.delete("show");
});
