// Charts under a finger: a tap or a sideways slide gives values, and two fingers zoom and pan.
// plotly's own handling would keep the page from scrolling, so page.css turns it off.

class TouchedCharts {
  TAP_PX = 10;
  DOUBLE_TAP_MS = 400;
  fingers = new Map();

  constructor() {
    const byFinger = (handle) => (event) => event.pointerType === "touch" && handle.call(this, event);
    document.addEventListener("pointerdown", byFinger(this.press));
    document.addEventListener("pointermove", byFinger(this.move));
    document.addEventListener("pointerup", byFinger(this.lift));
    document.addEventListener("pointercancel", (event) => this.fingers.delete(event.pointerId));
  }

  press(event) {
    const chart = event.target.closest(".js-plotly-plot");
    if (event.isPrimary) {
      if (this.chart?.isConnected) Plotly.Fx.unhover(this.chart);
      const area = chart?.querySelector(".nsewdrag");
      this.chart = area && getComputedStyle(area).pointerEvents === "none" ? chart : null;
      Object.assign(this, { first: event, pinch: null });
      this.fingers.clear();
    }
    if (!chart || chart !== this.chart) return;
    // Another figure may have come since the last pinch, with axes of its own.
    if (chart.unzoomed && chart.zoomedTo !== this.ranges) this.forgetZoom();
    this.fingers.set(event.pointerId, event);
    if (this.fingers.size === 2) this.beginPinch();
  }

  move(event) {
    if (!this.fingers.has(event.pointerId)) return;
    this.fingers.set(event.pointerId, event);
    if (this.pinch && this.fingers.size === 2) this.frame ??= requestAnimationFrame(() => this.zoom());
    else if (!this.pinch && Math.abs(event.clientX - this.first.clientX) > this.TAP_PX) this.showValues(event);
  }

  lift(event) {
    if (!this.fingers.delete(event.pointerId) || this.pinch) return;
    const isTap = Math.hypot(event.clientX - this.first.clientX, event.clientY - this.first.clientY) <= this.TAP_PX;
    if (isTap && event.timeStamp - this.tappedAt < this.DOUBLE_TAP_MS && this.chart.unzoomed) this.unzoom();
    else this.showValues(event);
    if (isTap) this.tappedAt = event.timeStamp;
  }

  // Of a chart with several plots, the one under the point, and the point's place in it.
  plotAt(x, y) {
    for (const area of this.chart.querySelectorAll(".nsewdrag")) {
      const { left, top, right, bottom } = area.getBoundingClientRect();
      if (left <= x && x <= right && top <= y && y <= bottom) return { name: area.dataset.subplot, xpx: x - left, ypx: y - top };
    }
  }

  showValues({ clientX, clientY }) {
    const plot = this.plotAt(clientX, clientY);
    if (plot) Plotly.Fx.hover(this.chart, { xpx: plot.xpx, ypx: plot.ypx }, plot.name);
  }

  get grip() {
    const [one, other] = this.fingers.values();
    const spread = Math.max(Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY), 1);
    return { x: (one.clientX + other.clientX) / 2, y: (one.clientY + other.clientY) / 2, spread };
  }

  beginPinch() {
    const { grip, chart } = this;
    const plot = this.plotAt(grip.x, grip.y);
    const { xaxis, yaxis } = chart._fullLayout._plots[plot?.name] ?? {};
    const axes = [xaxis, yaxis].filter((axis) => axis && !axis.fixedrange).map((axis) => {
      const [name, letter] = [axis._name, axis._id[0]];
      const range = axis.range.map((end) => axis.r2l(end));
      (chart.unzoomed ??= {})[name] ??= { range, isAutomatic: axis.autorange };
      return { axis, name, letter, range, held: axis.p2l(plot[`${letter}px`]), perPixel: axis.p2l(1) - axis.p2l(0) };
    });
    this.pinch = { grip, axes };
    chart.zoomedTo = this.ranges;
  }

  // What was between the fingers stays between them, and the view stays within the whole chart.
  zoom() {
    this.frame = undefined;
    if (this.fingers.size !== 2) return;
    const { grip, chart, pinch } = this;
    const update = {};
    for (const { axis, name, letter, range, held, perPixel } of pinch.axes) {
      const [first, last] = chart.unzoomed[name].range;
      const share = (value) => (value - first) / (last - first);
      const before = share(range[1]) - share(range[0]);
      const size = Math.max(0.01, Math.min(1, (before * pinch.grip.spread) / grip.spread));
      const underFingers = held + perPixel * (grip[letter] - pinch.grip[letter]);
      const start = Math.max(0, Math.min(1 - size, share(held) - ((share(underFingers) - share(range[0])) * size) / before));
      update[`${name}.range`] = [start, start + size].map((at) => axis.l2r(first + at * (last - first)));
      chart.classList.toggle("zoomed", size < 1);
    }
    Plotly.relayout(chart, update);
    chart.zoomedTo = this.ranges;
  }

  unzoom() {
    const { chart } = this;
    const update = Object.entries(chart.unzoomed).map(([name, { range, isAutomatic }]) =>
      isAutomatic ? [`${name}.autorange`, true] : [`${name}.range`, range.map((end) => chart._fullLayout[name].l2r(end))],
    );
    Plotly.relayout(chart, Object.fromEntries(update));
    this.forgetZoom();
  }

  get ranges() {
    return JSON.stringify(Object.keys(this.chart.unzoomed ?? {}).map((name) => this.chart._fullLayout[name]?.range));
  }

  forgetZoom() {
    this.chart.classList.remove("zoomed");
    this.chart.unzoomed = undefined;
  }
}

export default () => void (window.touchedCharts ??= new TouchedCharts());
