// A small wordless map of the whole tree, in a free corner. Pointing in it moves the view.

const OVERVIEW = { width: 92, height: 50, padding: 5, margin: 3 };

class Overview {
  constructor(svg, lookAt) {
    this.element = svgElement("g", { class: "overview", "aria-hidden": true, display: "none" });
    this.element.innerHTML = `<rect width="${OVERVIEW.width}" height="${OVERVIEW.height}" rx="6"/><path/><path class="in-view"/><circle r="2.5"/>`;
    svg.prepend(this.element);
    this.element.onpointerdown = this.element.onpointermove = (event) => {
      if (!event.buttons) return;
      event.stopPropagation();
      if (event.type === "pointerdown") this.element.setPointerCapture(event.pointerId);
      if (!this.element.hasPointerCapture(event.pointerId)) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.element.getScreenCTM().inverse());
      const distance = ([, point]) => Math.hypot(point[0] - x, point[1] - y);
      // It stays in its corner while it is held.
      this.isHeld = true;
      lookAt([...this.points].reduce((a, b) => (distance(b) < distance(a) ? b : a))[0]);
      this.isHeld = false;
    };
  }

  hide() {
    setAll(this.element, { display: "none" });
  }

  // `taken` are the boxes on screen that it should not cover, as [left, top, right, bottom].
  show(root, drawn, centre, room, taken) {
    const { width, height, padding, margin } = OVERVIEW;
    const places = new Map();
    let [leaves, deepest] = [0, 1];
    (function place(node) {
      const xs = node.shown.map(place);
      deepest = Math.max(deepest, node.depth);
      return places.set(node, xs.length ? (xs[0] + xs.at(-1)) / 2 : leaves++).get(node);
    })(root);
    const along = (share, length) => Math.round(10 * (padding + share * (length - 2 * padding))) / 10;
    this.points = new Map([...places].map(([node, x]) => [node, [along((x + 0.5) / leaves, width), along(node.depth / deepest, height)]]));
    const edges = (nodes) => nodes.map((node) => `M${this.points.get(node.parent)}L${this.points.get(node)}`).join("");
    const below = [...places.keys()].filter((node) => node.parent);
    const [, all, inView, dot] = this.element.children;
    setAll(all, { d: edges(below) });
    setAll(inView, { d: edges(below.filter((node) => drawn.has(node) && drawn.has(node.parent))) });
    const [cx, cy] = this.points.get(centre);
    setAll(dot, { cx, cy });
    if (this.isHeld) return;
    const corners = [margin, room.height - height - margin].flatMap((y) => [[room.width - width - margin, y], [margin, y]]);
    const covered = ([x, y]) => taken.filter(([left, top, right, bottom]) => left < x + width && right > x && top < y + height && bottom > y).length;
    setAll(this.element, { display: "inline", transform: `translate(${corners.reduce((a, b) => (covered(b) < covered(a) ? b : a))})` });
  }
}
