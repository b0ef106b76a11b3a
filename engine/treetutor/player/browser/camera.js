// Which part of the picture is in view. Boxes are [left, top, right, bottom] in the picture's units.

const MARGIN = 14;
const LARGEST_SCALE = 1.15;
const READABLE_SCALE = 0.62;
const FOLLOWING_SCALE = 0.76;
const PAN_BY_KEY = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };

const union = (boxes) =>
  boxes.reduce((a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])]);

class Camera {
  constructor(svg, scene) {
    Object.assign(this, { svg, scene, x: 0, y: 0, scale: 1, isZoomedByHand: false, pointers: new Map() });
    svg.onpointerdown = (event) => {
      this.pointers.set(event.pointerId, event);
      this.dragged = 0;
    };
    svg.onpointermove = (event) => this.drag(event);
    svg.onpointerup = svg.onpointercancel = svg.onpointerleave = (event) => this.pointers.delete(event.pointerId);
    svg.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    svg.parentElement.onkeydown = (event) => {
      const shift = event.shiftKey && PAN_BY_KEY[event.key];
      if (shift) this.moveTo(this.x + shift[0], this.y + shift[1], this.scale, true);
    };
  }

  get size() {
    return this.svg.getBoundingClientRect();
  }

  get wasDragged() {
    return this.dragged > 5;
  }

  // Text grows with the screen, and the tree with it.
  get unit() {
    return parseFloat(getComputedStyle(this.svg).fontSize) / 16;
  }

  moveTo(x, y, scale, atOnce) {
    this.scene.classList.toggle("at-once", atOnce || scale !== this.scale);
    Object.assign(this, { x, y, scale });
    this.scene.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  scaleToFit([left, top, right, bottom]) {
    const { width, height } = this.size;
    const fits = Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (bottom - top));
    return Math.max(0.005, Math.min(fits, LARGEST_SCALE * this.unit));
  }

  fit(box, atOnce) {
    const scale = this.scaleToFit(box);
    const { width, height } = this.size;
    const spare = height - scale * (box[3] - box[1]);
    const y = Math.min(spare / 2, 2 * MARGIN) - scale * box[1];
    this.moveTo(width / 2 - (scale * (box[0] + box[2])) / 2, y, scale, atOnce);
  }

  // A tree that can be read whole stays still. Otherwise move as little as keeps `wanted` in view.
  follow(whole, wanted, atOnce) {
    if (!this.isZoomedByHand && this.scaleToFit(whole) >= READABLE_SCALE * this.unit) return this.fit(whole, atOnce);
    // The scale stays the same while following: at each new one the browser lays out all the text again.
    const scale = this.isZoomedByHand ? this.scale : FOLLOWING_SCALE * this.unit;
    const { width, height } = this.size;
    const fits = ([left, top, right, bottom]) => scale * (right - left) <= width - MARGIN && scale * (bottom - top) <= height - MARGIN;
    const box = wanted.reduce((kept, other) => (fits(union([kept, other])) ? union([kept, other]) : kept));
    const along = (offset, low, high, room) => {
      const isInView = scale === this.scale && offset + scale * low >= 0 && offset + scale * high <= room;
      return isInView && !this.isFresh ? offset : room / 2 - (scale * (low + high)) / 2;
    };
    // No room is left empty on one side while the tree runs off the other.
    const filling = (offset, low, high, room) => {
      const ends = [MARGIN - scale * low, room - MARGIN - scale * high];
      return Math.max(Math.min(...ends), Math.min(offset, Math.max(...ends)));
    };
    const x = filling(along(this.x, box[0], box[2], width), whole[0], whole[2], width);
    const y = filling(along(this.y, box[1], box[3], height), whole[1], whole[3], height);
    this.moveTo(x, Math.min(y, 2 * MARGIN - scale * whole[1]), scale, atOnce);
  }

  zoom(factor, centreX = this.size.width / 2, centreY = this.size.height / 2) {
    const scale = Math.min(Math.max(this.scale * factor, 0.01), 5);
    const change = scale / this.scale;
    this.isZoomedByHand = true;
    this.moveTo(centreX - (centreX - this.x) * change, centreY - (centreY - this.y) * change, scale, true);
  }

  // A plain wheel scrolls the page. Ctrl with the wheel is also what a trackpad's pinch sends.
  wheel(event) {
    if (!(event.ctrlKey || event.metaKey || presenter.isPresenting)) return;
    event.preventDefault();
    const factor = Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 120);
    this.zoom(factor, event.clientX - this.size.left, event.clientY - this.size.top);
  }

  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const other = [...this.pointers.values()].find((pointer) => pointer !== before);
    const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    this.pointers.set(event.pointerId, event);
    this.dragged += distance(event, before);
    if (other) this.zoom(distance(event, other) / (distance(before, other) || 1));
    else this.moveTo(this.x + event.clientX - before.clientX, this.y + event.clientY - before.clientY, this.scale, true);
  }
}
