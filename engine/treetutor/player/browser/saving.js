// The tree and the data pane's charts as they stand on screen, saved as a file on white.

const PNG_SCALE = 3;
const LONGEST_PNG_SIDE = 8000;
const ON_WHITE = { "--ink": "#1C2630", "--faint": "#55616D", "--edge": "#B9C4CE", "--paper": "#FFFFFF", "--accent": "#1B7354" };

// Slides and editors read attributes, and no colour but a plain one.
function plainColour(colour) {
  const mixed = colour.match(/^color\(srgb (.*)\)$/);
  return mixed ? `rgb(${mixed[1].split(" ").map((part) => Math.round(255 * part))})` : colour;
}

const PAINT = ["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "opacity", "vector-effect"];

// A copy of a chart's SVG layer, with its styles as attributes.
function paintedLayer(layer, { x, y, width, height }) {
  const copy = layer.cloneNode(true);
  const twins = copy.querySelectorAll("*");
  layer.querySelectorAll("*").forEach((original, index) => {
    const style = getComputedStyle(original);
    if (style.display === "none") return twins[index].remove();
    for (const name of PAINT) twins[index].setAttribute(name, plainColour(style.getPropertyValue(name)).replaceAll("px", ""));
  });
  setAll(copy, { x, y, width, height });
  const group = svgElement("g", getComputedStyle(layer).transform === "none" ? {} : { transform: `matrix(1 0 0 -1 0 ${2 * y + height})` });
  group.append(copy);
  return group;
}

// A chart's HTML word or marker, as SVG.
function asShape(element, { x, y, width, height }) {
  const style = getComputedStyle(element);
  const [fill, centre] = [plainColour(style.backgroundColor), `translate(${x + width / 2} ${y + (height + parseFloat(style.paddingTop)) / 2})`];
  if (element.textContent) {
    const transform = centre + (style.writingMode === "vertical-rl" ? " rotate(-90)" : "");
    const words = svgElement("text", { transform, dy: "0.35em", "text-anchor": "middle", "font-family": "sans-serif", "font-size": 0.92 * parseFloat(style.fontSize) });
    words.setAttribute("fill", element.matches(".tag") ? fill : plainColour(style.color));
    if (element.matches("h3, h4")) setAll(words, { x: -width / 2, "text-anchor": "start", "font-weight": 700 });
    return Object.assign(words, { textContent: element.textContent });
  }
  if (element.matches(".wrong")) return svgElement("path", { transform: centre, d: "M-5-5l10 10m0-10l-10 10", stroke: ON_WHITE["--ink"] });
  const mask = style.maskImage.match(/svg\+xml,(.*)"\)$/);
  const marker = mask && document.importNode(new DOMParser().parseFromString(decodeURIComponent(mask[1]), "image/svg+xml").documentElement, true);
  const shape = marker ?? svgElement("rect", { rx: parseFloat(style.borderRadius) ? width / 2 : 0 });
  const border = Math.max(parseFloat(style.borderTopWidth), parseFloat(style.borderLeftWidth));
  setAll(shape, { x, y, width, height, fill: fill === "rgba(0, 0, 0, 0)" ? "none" : fill, opacity: style.opacity });
  if (border) setAll(shape, { stroke: plainColour(element.matches(".upright") ? style.borderLeftColor : style.borderTopColor), "stroke-width": border });
  return shape;
}

// The charts of the data pane with their headings, from the pane's top left corner.
function chartsOf(pane) {
  const [group, origin] = [svgElement("g", {}), pane.getBoundingClientRect()];
  let bottom = 0;
  if (!pane.querySelector(".chart")) return { group, width: 0, height: 0 };
  for (const name in ON_WHITE) pane.style.setProperty(name, ON_WHITE[name]);
  for (const element of pane.querySelectorAll("h3, h4, .chart :is(.title, .area, .area > :is(svg, span), .area i)")) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const box = { x: left - origin.left, y: top - origin.top + pane.scrollTop, width, height };
    if (!width || !height) continue;
    if (element.matches(".area")) group.append(svgElement("path", { d: `M${box.x} ${box.y}v${height}h${width}`, fill: "none", stroke: ON_WHITE["--edge"] }));
    else group.append(element.matches("svg") ? paintedLayer(element, box) : asShape(element, box));
    bottom = Math.max(bottom, box.y + height + MARGIN);
  }
  for (const name in ON_WHITE) pane.style.removeProperty(name);
  return { group, width: bottom && origin.width, height: bottom };
}

function standaloneSvg(stage, legend, dataPane) {
  const copy = stage.scene.cloneNode(true);
  const twins = copy.querySelectorAll("*");
  for (const name in ON_WHITE) stage.scene.style.setProperty(name, ON_WHITE[name]);
  stage.scene.querySelectorAll("*").forEach((original, index) => {
    const { display, opacity, fill, stroke, strokeWidth, strokeDasharray } = getComputedStyle(original);
    const twin = twins[index];
    if (display === "none" || original.matches(".overlay, title, :not(.folded) > .fold")) return twin.remove();
    if (opacity !== "1") twin.setAttribute("opacity", opacity);
    if (original.matches(".card, .pill, [data-edge], .fold > *")) {
      const dashes = strokeDasharray.replaceAll("px", "");
      setAll(twin, { fill: plainColour(fill), stroke: plainColour(stroke), "stroke-width": parseFloat(strokeWidth), "stroke-dasharray": dashes });
    }
    // Words keep the width that they have now, whatever font the file is opened with.
    if (original.matches("[data-detail] text")) setAll(twin, { textLength: original.getComputedTextLength().toFixed(1), lengthAdjust: "spacingAndGlyphs" });
  });
  for (const name in ON_WHITE) stage.scene.style.removeProperty(name);
  const [left, top, right, bottom] = stage.visibleBox;
  const charts = chartsOf(dataPane);
  const width = charts.width + Math.max(right - left, legend.width) + 2 * MARGIN;
  const height = Math.max(charts.height, bottom - top + legend.height + 4 * MARGIN);
  const [x, y] = [left - MARGIN - charts.width, top - MARGIN];
  charts.group.setAttribute("transform", `translate(${x} ${y})`);
  const parts = [charts.group, ...copy.children].map((part) => new XMLSerializer().serializeToString(part)).join("");
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${x} ${y} ${width} ${height}" width="${width}" height="${height}">` +
    `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="#fff"/>${parts}` +
    `<g transform="translate(${left} ${bottom + 2 * MARGIN})">${legend.svg}</g></svg>`;
  return { svg, width, height };
}

function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

function saveSvg({ svg }) {
  download(new Blob([svg], { type: "image/svg+xml" }), "tree.svg");
}

async function savePng({ svg, width, height }) {
  const scale = Math.min(PNG_SCALE, LONGEST_PNG_SIDE / Math.max(width, height));
  // A chart's lines are measured in the pixels of the file, so they are enlarged here.
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml");
  for (const line of drawing.querySelectorAll('[vector-effect="non-scaling-stroke"]')) {
    for (const name of ["stroke-width", "stroke-dasharray"]) line.setAttribute(name, line.getAttribute(name).replace(/[\d.]+/g, (size) => size * scale));
  }
  const source = encodeURIComponent(new XMLSerializer().serializeToString(drawing));
  const image = Object.assign(new Image(), { src: `data:image/svg+xml;charset=utf-8,${source}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, "tree.png"));
}
