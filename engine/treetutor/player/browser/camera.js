// Panning and zooming: the gestures, and the camera for a picture of fixed size, such as an ensemble's round.

const MARGIN = 14;
const LARGEST_SCALE = 1.15;
const PAN_BY_KEY = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };

// Boxes are [left, top, right, bottom].
const union = (boxes) =>
  boxes.reduce((a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])]);

// Turns drags, pinches, the wheel and keys into calls of `pan` and `zoom` on whatever `view()` returns.
class Gestures {
  constructor(svg, view) {
    Object.assign(this, { svg, view, pointers: new Map(), dragged: 0 });
    svg.onpointerdown = (event) => {
      this.pointers.set(event.pointerId, event);
      this.dragged = 0;
    };
    svg.onpointermove = (event) => this.drag(event);
    svg.onpointerup = svg.onpointercancel = svg.onpointerleave = (event) => this.pointers.delete(event.pointerId);
    svg.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    svg.parentElement.onkeydown = (event) => {
      if (event.shiftKey && event.key in PAN_BY_KEY) view().pan(...PAN_BY_KEY[event.key]);
    };
  }

  get wasDragged() {
    return this.dragged > 5;
  }

  // A plain wheel scrolls the page. Ctrl with the wheel is also what a trackpad's pinch sends.
  wheel(event) {
    if (!(event.ctrlKey || event.metaKey || window.presenter?.isPresenting)) return;
    event.preventDefault();
    const { left, top } = this.svg.getBoundingClientRect();
    this.view().zoom(Math.exp(-Math.max(-32, Math.min(32, event.deltaY)) / 120), event.clientX - left, event.clientY - top);
  }

  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const other = [...this.pointers.values()].find((pointer) => pointer !== before);
    const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    this.pointers.set(event.pointerId, event);
    this.dragged += distance(event, before);
    if (other) this.view().zoom(distance(event, other) / (distance(before, other) || 1));
    else this.view().pan(event.clientX - before.clientX, event.clientY - before.clientY);
  }
}

class Camera {
  constructor(svg, scene) {
    Object.assign(this, { svg, scene, x: 0, y: 0, scale: 1 });
  }

  get size() {
    return this.svg.getBoundingClientRect();
  }

  moveTo(x, y, scale) {
    Object.assign(this, { x, y, scale });
    this.scene.classList.remove("gliding");
    this.scene.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  // Shows the whole of `box`. Text grows with the screen, and the picture with it.
  fit(box = this.box) {
    const [left, top, right, bottom] = (this.box = box);
    const { width, height } = this.size;
    const unit = parseFloat(getComputedStyle(this.svg).fontSize) / 16;
    const fits = Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (bottom - top));
    const scale = (this.leastScale = Math.max(0.005, Math.min(fits, LARGEST_SCALE * unit)));
    const y = Math.min((height - scale * (bottom - top)) / 2, 2 * MARGIN) - scale * top;
    this.moveTo(width / 2 - (scale * (left + right)) / 2, y, scale);
  }

  pan(dx, dy) {
    this.moveTo(this.x + dx, this.y + dy, this.scale);
  }

  zoom(factor, centreX = this.size.width / 2, centreY = this.size.height / 2) {
    const scale = Math.min(this.scale * factor, 5);
    if (scale <= this.leastScale) return this.fit();
    const change = scale / this.scale;
    this.moveTo(centreX - (centreX - this.x) * change, centreY - (centreY - this.y) * change, scale);
  }
}
