// One node on screen: the card and the edge that Python drew, sized to their words in the font that is in use.

const CARD_PADDING = [0, 6, 8, 9];
const MARK_SIZE = 9;
// As in drawing/cards.py.
const [TEXT_SIZE, LINE_HEIGHT, BAR_WIDTH] = [12, 15, 100];
const ruler = document.createElement("canvas").getContext("2d");

function setAll(element, attributes) {
  for (const name in attributes) {
    const value = `${attributes[name]}`;
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  return element;
}

const svgElement = (tag, attributes = {}) => setAll(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

class Card {
  constructor(id, element, edge, parent, font) {
    Object.assign(this, { id, element, edge, parent, font, children: [], shown: [], sizes: {} });
    this.depth = parent ? parent.depth + 1 : 0;
    this.weight = Number(edge?.getAttribute("stroke-width") ?? Infinity);
  }

  get face() {
    if (this.question || ["open", "preview", "trial"].includes(this.look)) return "open";
    if (this.look === "ghost") return this.element.querySelector(".test") ? "test" : "leaf";
    return this.look.endsWith("leaf") ? "leaf" : "test";
  }

  // Python sent only a part of the tree, without some of this node's children.
  get hasMore() {
    return "more" in this.element.dataset && this.face === "test";
  }

  // Puts a candidate's question in place of the title. With "", the title comes back.
  ask(question) {
    Object.assign(this, { question, sizes: {} });
    const title = this.element.querySelector(".open");
    if (title) title.textContent = question || "?";
  }

  partsAt(detail) {
    const otherFaces = ["open", "test", "leaf"].filter((face) => face !== this.face).map((face) => `.${face}`);
    const parts = this.element.querySelectorAll(`:scope > :is(text, .strip, .chart):not(${otherFaces})`);
    return [...parts].filter((part) => (part.dataset.in ?? "123").includes(detail));
  }

  sizeAt(detail) {
    if (detail === MARK) return { width: MARK_SIZE, height: MARK_SIZE, labelWidth: 0, labelHeight: 0 };
    return (this.sizes[this.look + detail] ??= this.measure(detail));
  }

  measure(detail) {
    const widthOf = (part) => {
      if (part.tagName !== "text") return detail > NAME ? Number(part.querySelector("[data-width]")?.dataset.width ?? 0) : 0;
      ruler.font = `${part.getAttribute("font-weight") ?? 400} ${part.getAttribute("font-size") ?? TEXT_SIZE}px ${this.font}`;
      return Math.ceil(ruler.measureText(part.textContent).width);
    };
    const parts = this.partsAt(detail);
    const labels = parts.filter((part) => part.matches(".label"));
    const chart = parts.find((part) => part.matches(".chart"));
    return {
      width: Math.max(16, ...parts.filter((part) => !labels.includes(part)).map(widthOf)) + 2 * CARD_PADDING[detail],
      height: Number(this.element.dataset.heights.split(" ")[detail - 1]) + Number(chart?.firstChild.dataset.height ?? 0),
      labelWidth: Math.max(12, ...labels.map(widthOf)) + 10,
      labelHeight: LINE_HEIGHT * labels.length + 7,
    };
  }

  setLook(look) {
    if (look === this.look) return;
    this.look = this.element.dataset.look = look;
    if (this.edge) this.edge.dataset.look = look;
  }

  mark(name, isOn) {
    for (const part of [this.element, this.edge]) part?.classList.toggle(name, isOn);
  }

  hide(undrawn) {
    this.element.removeAttribute("data-detail");
    this.edge?.removeAttribute("d");
    // The cards of a candidate split have been removed already.
    for (const part of [this.element, this.edge]) if (part?.isConnected) undrawn.append(part);
  }

  // `above` is the parent's box, if the parent is drawn.
  place(detail, box, above) {
    const { element, edge } = this;
    const { x, y, width, height, labelWidth, labelHeight } = box;
    setAll(element, { "data-detail": detail, "data-face": this.face, transform: `translate(${x} ${y})` });
    element.classList.toggle("unlabelled", !labelHeight);
    setAll(element.querySelector(".card"), { x: -width / 2, width, height, rx: detail ? 7 : 3 });
    const [pill, bar] = [element.querySelector(".pill"), element.querySelector(".shares")];
    if (labelHeight) setAll(pill, { x: -labelWidth / 2, y: -labelHeight, width: labelWidth, height: labelHeight - 4 });
    if (bar) setAll(bar, { transform: `scale(${(width - 2 * CARD_PADDING[detail]) / BAR_WIDTH} 1)` });
    if (!edge) return;
    edge.classList.toggle("from-above", !above);
    // No edge is wider than the mark that it leads to.
    setAll(edge, { "stroke-width": detail ? this.weight : Math.min(this.weight, 4) });
    const from = above ?? { x, y: y - 9, height: 0, floor: y - 9 };
    const ceiling = Math.min(box.ceiling + 5, y);
    const middle = (from.floor + ceiling) / 2;
    setAll(edge, { d: `M${from.x} ${from.y + from.height}V${from.floor}C${from.x} ${middle} ${x} ${middle} ${x} ${ceiling}V${y}` });
  }

  showFoldButton(detail, height, isFolded, label) {
    this.element.classList.toggle("folded", isFolded);
    this.element.classList.toggle("forks", detail > MARK && this.shown.length > 0);
    if (!isFolded && !this.shown.length) return;
    if (!this.fold) {
      this.fold = this.element.appendChild(svgElement("g", { class: "fold" }));
      this.fold.innerHTML = '<title></title><circle r="7"/><path d="M-4 0h8"/><path class="upright" d="M0-4v8"/>';
      this.fold.firstChild.textContent = label;
    }
    setAll(this.fold, { transform: detail ? `translate(0 ${height + 4})` : `translate(0 ${height + 4}) scale(0.6)` });
  }

  // Whoever points at a node reads what it has no room to show.
  explain() {
    if (this.element.querySelector(":scope > title:not(.made)")) return;
    const title = this.element.querySelector(".made") ?? this.element.appendChild(svgElement("title", { class: "made" }));
    title.textContent = this.partsAt(FULL).filter((part) => part.tagName === "text").map((part) => part.textContent).join("\n");
  }
}
