// A report holds no address. A page that frames it can name one in the frame's `data-links`;
// cells, points and quotations that carry a query then lead there.
const address = window.frameElement?.dataset.links;

if (address) {
  document.documentElement.dataset.links = address;
  for (const holder of document.querySelectorAll("[data-query]")) {
    const link = Object.assign(document.createElement("a"), { href: `${address}?${holder.dataset.query}`, target: "_top" });
    link.append(...holder.childNodes);
    holder.append(link);
  }
}
