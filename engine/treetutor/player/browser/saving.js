// The tree as it stands on screen, saved as a file on white.

const PNG_SCALE = 3;
const LONGEST_PNG_SIDE = 8000;
const ON_WHITE = { "--ink": "#1C2630", "--faint": "#55616D", "--edge": "#B9C4CE", "--paper": "#FFFFFF", "--accent": "#1B7354" };

// Slides and editors read attributes, and no colour but a plain one.
function plainColour(colour) {
  const mixed = colour.match(/^color\(srgb (.*)\)$/);
  return mixed ? `rgb(${mixed[1].split(" ").map((part) => Math.round(255 * part))})` : colour;
}

function standaloneSvg(stage, legend) {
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
  const width = Math.max(right - left, legend.width) + 2 * MARGIN;
  const height = bottom - top + legend.height + 4 * MARGIN;
  const [x, y] = [left - MARGIN, top - MARGIN];
  const parts = [...copy.children].map((part) => new XMLSerializer().serializeToString(part)).join("");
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
  const image = Object.assign(new Image(), { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_PNG_SIDE / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, "tree.png"));
}
