// The rows beside the tree: fills in a view's table or plot, lets rows and nodes light each other, and moves a cut.

const CUT_KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity };
const LEAST_DRAG_PX = 4;

class DataPane {
  // `onCut` gets the position that the cut is moved to, and `position` is the present one.
  constructor(root, stage, onCut) {
    const element = (this.element = root.querySelector(".data"));
    Object.assign(this, { stage, onCut, points: new Points(), sources: new WeakMap() });
    this.partition = svgElement("svg", { preserveAspectRatio: "none" });
    stage.onPoint = (node) => this.light(this.picked, node ?? undefined);
    element.onpointerleave = () => this.light(this.picked);
    element.onpointerdown = (event) => this.press(event);
    element.onpointermove = (event) => (this.dragging ? this.drag(event) : this.light(this.rowAt(event) ?? this.picked));
    element.onpointerup = (event) => this.release(event);
    element.onpointercancel = () => (this.dragging = undefined);
    element.onkeydown = (event) => {
      if (!event.target.matches('[role="slider"]') || !(event.key in CUT_KEYS)) return;
      event.preventDefault();
      onCut(Math.max(0, Math.min(this.position + CUT_KEYS[event.key], this.places.length - 1)));
    };
  }

  get slider() {
    return this.element.querySelector('[role="slider"]');
  }

  get places() {
    return this.slider.dataset.places.split(" ").map(Number);
  }

  show({ html, partition, rows }, step, position) {
    const { element, points } = this;
    if (rows && !this.sources.has(rows)) this.sources.set(rows, new Rows(rows));
    const hadPlot = points.svg.isConnected;
    const isSame = html === this.html && this.sources.get(rows) === this.rows;
    if (step !== this.step) this.picked = undefined;
    Object.assign(this, { html, step, position, rows: this.sources.get(rows) });
    if (!isSame) {
      const hadFocus = this.slider?.matches(":focus");
      element.innerHTML = html;
      for (const body of element.querySelectorAll("tbody[data-rows]")) this.list(body);
      if (hadFocus) (this.slider ?? element).focus({ preventScroll: true });
    }
    if (this.slider) Object.assign(this.slider, { ariaValueMin: 0, ariaValueMax: this.places.length - 1, ariaValueNow: position });
    const area = element.querySelector("[data-window]");
    if (area) this.showPartition(area, partition, step);
    if (area?.dataset.plots) {
      area.querySelector(":scope > svg:last-of-type").after(points.svg);
      points.show(this.rows, area.dataset, hadPlot);
    }
    this.light(this.picked);
  }

  list(body) {
    const columns = body.parentElement.dataset.columns.split(" ").map((column) => this.rows.cells[column]);
    const parts = body.dataset.parts.split(" ");
    const line = (number, index) =>
      `<tr data-row="${number}"><td>${Number(number) + 1}${parts[index] ? ` <b>${parts[index]}</b>` : ""}</td>${columns.map((cells) => `<td>${cells[number]}</td>`).join("")}</tr>`;
    body.insertAdjacentHTML("beforeend", body.dataset.rows.split(" ").filter(Boolean).map(line).join(""));
  }

  showPartition(area, cells, step) {
    const { partition } = this;
    if (cells !== this.cells) {
      partition.innerHTML = this.cells = cells;
      this.timelines = [...partition.children].map((cell) => [cell, JSON.parse(cell.dataset.timeline)]);
    }
    for (const [cell, timeline] of this.timelines) setAll(cell, { "data-style": timeline.findLast(([from]) => from <= step)?.[1] ?? "hidden" });
    const [left, right, bottom, top] = area.dataset.window.split(" ").map(Number);
    area.prepend(setAll(partition, { viewBox: `${left} ${bottom} ${right - left} ${top - bottom}` }));
  }

  resize() {
    if (this.points.svg.isConnected) this.points.resize();
  }

  rowAt(event) {
    const listed = event.target.closest("[data-row]")?.dataset.row;
    if (listed !== undefined) return Number(listed);
    return event.target.closest("[data-plots]") ? this.points.nearest(event) : undefined;
  }

  light(row, node) {
    if (!this.rows?.indices.has(row)) row = undefined;
    if (row !== undefined || this.litRow !== undefined) this.stage.light(row === undefined ? [] : [...this.rows.pathOf(row)]);
    this.litRow = row;
    this.points.light(row, node);
    for (const line of this.element.querySelectorAll("[data-row]")) {
      const number = Number(line.dataset.row);
      line.classList.toggle("pointed", number === row);
      line.classList.toggle("elsewhere", node !== undefined && !this.rows.pathOf(number).has(node));
    }
  }

  // On a plot that has a cut, a click picks a row and a drag moves the cut.
  press(event) {
    const area = event.target.closest("[data-drags]");
    this.pressed = this.rowAt(event);
    if (!area || event.button) return;
    this.dragging = { axis: area.dataset.drags, box: area.getBoundingClientRect(), start: event, hasMoved: this.pressed === undefined };
    // The area is replaced as the cut moves, and would take the pointer with it.
    this.element.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") this.drag(event);
  }

  drag({ clientX, clientY }) {
    const { dragging } = this;
    const { axis, box, start } = dragging;
    dragging.hasMoved ||= Math.hypot(clientX - start.clientX, clientY - start.clientY) > LEAST_DRAG_PX;
    if (!dragging.hasMoved || !this.slider) return;
    const at = 100 * (axis === "x" ? (clientX - box.left) / box.width : (box.bottom - clientY) / box.height);
    const distances = this.places.map((place) => Math.abs(place - at));
    this.onCut(distances.indexOf(Math.min(...distances)));
  }

  release(event) {
    if (this.dragging) this.drag(event);
    if (this.dragging?.hasMoved) this.slider?.focus({ preventScroll: true });
    else this.light((this.picked = this.pressed === this.picked ? undefined : this.pressed));
    this.dragging = undefined;
  }
}
