// The rows as points on a plot, at the places that Python gave them. They glide when the axes change.

const GLIDE_MS = 280;
const POINTING_PX = 12;

// The rows of one source, by their number in the table.
class Rows {
  constructor(sent) {
    Object.assign(this, sent);
    this.indices = new Map(sent.numbers.map((number, index) => [number, index]));
    this.sample = sent.numbers.slice(0, sent.n_sample);
    this.paths = new Map();
  }

  pathOf(number) {
    if (!this.paths.has(number)) {
      const path = new Set();
      for (let node of this.ends[this.indices.get(number)]) for (; node !== undefined; node = this.parents[node]) path.add(node);
      this.paths.set(number, path);
    }
    return this.paths.get(number);
  }
}

class Points {
  constructor() {
    this.svg = svgElement("svg", { class: "points" });
    this.places = new Map();
  }

  // `asked` is the dataset of a plot's area.
  show(rows, asked, glides) {
    const key = `${asked.plots} ${asked.window} ${asked.rows} ${asked.of} ${asked.stems}`;
    if (key === this.key && rows === this.rows) return this.resize();
    const own = asked.rows?.split(" ").map(Number);
    const [across, up] = asked.plots.split(" ").map((column) => rows.places[column]);
    const [left, right, bottom, top] = asked.window.split(" ").map(Number);
    const [before, axes] = [this.places, `${asked.plots} ${asked.window}`];
    this.places = new Map();
    for (const number of [...rows.sample, ...(own ?? [])]) {
      const [x, y] = [across, up].map((places) => places[rows.indices.get(number)]);
      if (x !== null && y !== null) this.places.set(number, [(x - left) / (right - left), (y - bottom) / (top - bottom)]);
    }
    const here = new Set(own ?? rows.sample.filter((number) => rows.pathOf(number).has(Number(asked.of))));
    this.svg.classList.toggle("few", here.size < this.places.size / 10);
    if (axes !== this.axes) this.glide = glides && !prefersStill() ? { before, start: performance.now() } : undefined;
    Object.assign(this, { key, rows, axes, here, stems: asked.stems, size: undefined, marked: undefined });
    this.resize();
  }

  resize() {
    const { width, height } = this.svg.getBoundingClientRect();
    if (width === this.size?.width && height === this.size.height) return;
    this.size = { width, height };
    this.draw();
  }

  pixelsOf(number, progress = 1) {
    const [to, from = to] = [this.places.get(number), this.glide?.before.get(number)];
    const [x, y] = to.map((end, axis) => end + (from[axis] - end) * (1 - progress) ** 3);
    return [x * this.size.width, (1 - y) * this.size.height];
  }

  // The rows of `litNode` stand out, or else those of the plot's own node.
  draw() {
    cancelAnimationFrame(this.nextFrame);
    const { rows, size, litNode, marked } = this;
    const progress = this.glide ? Math.min((performance.now() - this.glide.start) / GLIDE_MS, 1) : 1;
    const [far, near] = [[], []];
    let stems = "";
    for (const number of this.places.keys()) {
      const [x, y] = this.pixelsOf(number, progress).map((pixels) => Math.round(10 * pixels) / 10);
      if (x < -9 || y < -9 || x > size.width + 9 || y > size.height + 9) continue;
      const style = rows.style_of[rows.indices.get(number)];
      const paths = (litNode === undefined ? this.here.has(number) : rows.pathOf(number).has(litNode)) ? near : far;
      paths[style] = `${paths[style] ?? ""}M${x} ${y}${rows.styles[style].outline}`;
      if (this.stems && this.here.has(number)) stems += `M${x} ${y}V${size.height * (1 - this.stems / 100)}`;
    }
    const paint = ({ colour, is_hollow }) => (is_hollow ? `fill="none" stroke="${colour}" stroke-width="1.3"` : `fill="${colour}"`);
    const layer = (paths, kind) => `<g class="${kind}">${paths.map((d, style) => `<path ${paint(rows.styles[style])} d="${d}"/>`).join("")}</g>`;
    const [x, y] = this.places.has(marked) ? this.pixelsOf(marked) : [];
    const ring = x === undefined ? "" : `<circle cx="${x}" cy="${y}" r="8"/><text x="${x}" y="${y + (y < 30 ? 22 : -12)}" text-anchor="${x < size.width / 2 ? "start" : "end"}">${rows.label.replace("{}", marked + 1)}</text>`;
    this.svg.innerHTML = `<path class="stems" opacity="${Math.min(0.8, 40 / this.here.size + 0.15)}" d="${stems}"/>${layer(far, "far")}${layer(near, "near")}${ring}`;
    if (progress < 1) this.nextFrame = requestAnimationFrame(() => this.draw());
    else this.glide = undefined;
  }

  light(marked, litNode) {
    if (marked === this.marked && litNode === this.litNode) return;
    Object.assign(this, { marked, litNode });
    if (this.svg.isConnected) this.draw();
  }

  nearest({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    let [found, least] = [undefined, POINTING_PX];
    for (const number of this.places.keys()) {
      const [x, y] = this.pixelsOf(number);
      const distance = Math.hypot(left + x - clientX, top + y - clientY);
      if (distance < least) [found, least] = [number, distance];
    }
    return found;
  }
}
