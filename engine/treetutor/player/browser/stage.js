// The picture: gives each node the look that it has at a step, and folds subtrees away.

// Gliding repaints every node at each frame, which would slow the steps of a large tree.
const MOST_NODES_TO_GLIDE = 150;
const OVERVIEW_SCALE = 0.5;

// A title is the button's name for a screen reader, and tells whoever points at it what a click will do.
function titleSaying(label) {
  const title = document.createElementNS("http://www.w3.org/2000/svg", "title");
  title.classList.add("command");
  title.textContent = label;
  return title;
}

class Stage {
  constructor(root, goTo, send) {
    this.svg = root.querySelector(".tree");
    this.scene = root.querySelector(".scene");
    this.remark = root.querySelector(".remark");
    this.camera = new Camera(this.svg, this.scene);
    this.folded = new Set();
    this.svg.onclick = (event) => {
      const node = event.target.closest("[data-node]")?.dataset.node;
      if (node === undefined || this.camera.wasDragged) return;
      if (event.target.closest(".fold")) this.toggleFold(node);
      else if (node in this.picture.commands) command(node);
      else if (node in this.picture.links) goTo(this.picture.links[node]);
    };
    const command = (node) => {
      this.commanded = node;
      send(this.picture.commands[node][0]);
    };
    this.svg.onkeydown = (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      command(event.target.dataset.node);
    };
    // On the svg itself, a listener for focus would make it a tab stop.
    this.svg.parentElement.addEventListener("focusin", ({ target }) => {
      if (target.matches("[data-node]:focus-visible")) this.camera.follow(this.whole, [this.picture.boxes[target.dataset.node]], false);
    });
  }

  get whole() {
    return union(Object.values(this.picture.boxes));
  }

  // The story that a click on a node leads to is looked at from the same place.
  forget() {
    this.anchor = this.commanded;
    this.commanded = undefined;
    if (this.anchor !== undefined) return;
    this.folded.clear();
    this.picture = undefined;
    this.camera.isZoomedByHand = false;
  }

  show(picture, step, frame) {
    const previous = this.picture;
    const isNew = picture.svg !== previous?.svg;
    Object.assign(this, { picture, step, frame });
    if (isNew) this.load();
    for (let node = picture.parents[frame?.focus]; node >= 0; node = picture.parents[node]) this.folded.delete(`${node}`);
    this.paint();
    if (picture !== previous) this.offerCommands();
    const anchor = this.anchor;
    this.anchor = undefined;

    // Another window of the same tree: keep the node being looked at where it was on screen.
    const [before, after] = [previous, picture].map((one) => one?.boxes[anchor ?? frame?.focus]);
    const { camera } = this;
    if (isNew && before && after) {
      const shift = (axis) => camera.scale * (before[axis] - after[axis]);
      camera.moveTo(camera.x + shift(0), camera.y + shift(1), camera.scale, true);
    }
    camera.isFresh = !previous;
    if (anchor === undefined || !after) this.aim(isNew);
  }

  offerCommands() {
    const { commands } = this.picture;
    this.svg.role = Object.keys(commands).length ? "group" : "img";
    for (const [node, [part]] of this.parts) {
      const label = commands[node]?.[1];
      part.role = label ? "button" : null;
      part.querySelector(".command")?.remove();
      if (label) part.prepend(titleSaying(label));
      if (label) part.tabIndex = 0;
      else part.removeAttribute("tabindex");
    }
  }

  load() {
    this.scene.innerHTML = this.picture.svg;
    this.remark.textContent = this.picture.remark;
    this.parts = new Map();
    for (const node of this.scene.querySelectorAll("[data-node]")) this.parts.set(node.dataset.node, [node]);
    for (const edge of this.scene.querySelectorAll("[data-edge]")) this.parts.get(edge.dataset.edge).push(edge);
  }

  paint() {
    const { timelines, parents } = this.picture;
    const insideFold = new Set();
    // Whole-number keys come in rising order, and a parent's number is below its children's.
    for (const node in timelines) {
      const look = timelines[node].findLast(([step]) => step <= this.step)?.[1] ?? "hidden";
      const parent = `${parents[node]}`;
      if (this.folded.has(parent) || insideFold.has(parent)) insideFold.add(node);
      for (const part of this.parts.get(node)) {
        if (part.dataset.look !== look) part.dataset.look = look;
        part.classList.toggle("inside-fold", insideFold.has(node));
        part.classList.toggle("folded", this.folded.has(node));
        part.classList.toggle("focus", node === `${this.frame?.focus}`);
      }
    }
  }

  toggleFold(node) {
    if (!this.folded.delete(node)) this.folded.add(node);
    this.paint();
  }

  get visibleBox() {
    const isVisible = ([, [part]]) => part.dataset.look !== "hidden" && !part.classList.contains("inside-fold");
    return union([...this.parts].filter(isVisible).map(([node]) => this.picture.boxes[node]));
  }

  aim(atOnce) {
    if (!this.picture || !this.frame) return;
    const { boxes } = this.picture;
    const { whole } = this;
    const wanted = this.frame.in_view.map((node) => boxes[node]).filter(Boolean);
    // A step about no node in particular is about the whole tree, which is shown unless it would be tiny.
    const showsWhole = !wanted.length || (this.frame.focus === null && this.camera.scaleToFit(whole) >= OVERVIEW_SCALE);
    if (!showsWhole) this.camera.follow(whole, wanted, atOnce || this.parts.size > MOST_NODES_TO_GLIDE);
    else this.camera.fit(whole, atOnce);
  }

  fit() {
    this.camera.isZoomedByHand = false;
    this.camera.fit(this.visibleBox, false);
  }
}
