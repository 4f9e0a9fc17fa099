// Draws each chart when it comes near the screen. Text and axes use currentColor and the palette
// suits both backgrounds, so charts follow light, dark and print without being drawn again.

// Okabe and Ito's colour-blind-safe hues, with the darkest and lightest moved towards the middle.
const PALETTE = ["#2b83ba", "#e08f00", "#009e73", "#cc79a7", "#d55e00", "#6fbfee", "#8a9099", "#b5a800"];
const MAX_WIDTH = 720;

function theme(ink) {
  const labels = { labelColor: ink, titleColor: ink, labelFontSize: 12, titleFontSize: 12, titleFontWeight: 600 };
  return {
    font: "system-ui, Helvetica, Arial, sans-serif",
    aria: false, // the caption describes the chart, and its data are a download
    view: { stroke: null },
    mark: { color: PALETTE[0], tooltip: true },
    text: { color: ink },
    rule: { color: ink },
    point: { filled: true, size: 55, opacity: 1 },
    title: { color: ink, subtitleColor: ink, anchor: "start" },
    axis: {
      ...labels,
      labelLimit: 240,
      labelSeparation: 6,
      titlePadding: 8,
      gridColor: ink,
      gridOpacity: 0.1,
      domainColor: ink,
      domainOpacity: 0.35,
      tickColor: ink,
      tickOpacity: 0.35,
    },
    legend: { ...labels, orient: "top", symbolBaseStrokeColor: ink },
    header: labels,
    range: { category: PALETTE, diverging: { scheme: "blueorange" }, heatmap: { scheme: "blues" } },
  };
}

const tooltip = document.getElementById("tooltip");

function element(name, text) {
  return Object.assign(document.createElement(name), { textContent: text });
}

function showTooltip(_handler, event, _item, value) {
  tooltip.hidden = value === null || value === undefined || value === "";
  if (tooltip.hidden) return;
  const entries = typeof value === "object" ? Object.entries(value) : [["", value]];
  tooltip.replaceChildren(...entries.flatMap(([name, text]) => [element("dt", name), element("dd", text)]));
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${Math.max(0, Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight - 8))}px`;
}

function embed(figure, container, { width, ink, background }) {
  const spec = JSON.parse(figure.querySelector("script").textContent);
  const { row, column, facet } = spec.encoding ?? {};
  const isOnePanel = (spec.mark || spec.layer) && !(row || column || facet);
  const size = isOnePanel && !spec.width ? { width, autosize: { type: "fit-x", contains: "padding" } } : {};
  return window.vegaEmbed(container, { ...spec, ...size, background }, {
    mode: "vega-lite",
    renderer: "svg",
    ast: true, // interprets expressions, since the page's policy forbids eval
    actions: false,
    defaultStyle: false,
    tooltip: showTooltip,
    config: theme(ink),
  });
}

function followLinks(view, plot) {
  view.addEventListener("pointermove", (_event, item) => plot.classList.toggle("on-link", Boolean(item?.datum?._query)));
  view.addEventListener("click", (_event, item) => {
    if (item?.datum?._query) top.location.assign(`${document.documentElement.dataset.links}?${item.datum._query}`);
  });
}

async function draw(figure) {
  if (figure.dataset.state) return;
  figure.dataset.state = "drawing";
  const plot = figure.querySelector(".plot");
  try {
    const width = Math.min(plot.clientWidth, MAX_WIDTH);
    const { view } = await embed(figure, plot, { width, ink: "currentColor", background: "transparent" });
    if (document.documentElement.dataset.links) followLinks(view, plot);
    figure.dataset.state = "drawn";
  } catch (error) {
    plot.textContent = "This chart could not be drawn. Its data are in the CSV download.";
    figure.dataset.state = "failed";
    console.error(error);
  }
}

// Downloads are for papers: black on white at full width, whatever the screen is like.
async function download(figure, format) {
  const look = { width: MAX_WIDTH, ink: "#22272b", background: "white" };
  const chart = await embed(figure, document.createElement("div"), look);
  const href = await chart.view.toImageURL(format, format === "png" ? 3 : 1);
  chart.finalize();
  Object.assign(document.createElement("a"), { href, download: `${figure.dataset.name}.${format}` }).click();
}

const figures = document.querySelectorAll("figure.chart");
const observer = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => draw(entry.target)),
  { rootMargin: "400px" },
);
for (const figure of figures) {
  observer.observe(figure);
  for (const button of figure.querySelectorAll("button")) {
    button.addEventListener("click", () => download(figure, button.value));
  }
}
addEventListener("beforeprint", () => figures.forEach(draw));
