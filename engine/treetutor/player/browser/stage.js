// The picture: gives each node the look that it has at a step, and says what a click on it does.

class Stage {
  constructor(root, goTo, send) {
    this.svg = root.querySelector(".tree");
    this.scene = root.querySelector(".scene");
    this.remark = root.querySelector(".remark");
    this.camera = new Camera(this.svg, this.scene);
    this.tree = new TreeView(this.svg, this.scene);
    this.overlay = svgElement("g", { class: "overlay", "pointer-events": "none" });
    const gestures = new Gestures(this.svg, () => this.view);
    const numberAt = (target) => target.closest("[data-node]")?.dataset.node;
    const command = (node) => {
      this.commanded = node;
      send(this.picture.commands[node][0]);
    };
    this.svg.onclick = ({ target }) => {
      const node = numberAt(target);
      if (node === undefined || gestures.wasDragged || this.tree.click(target)) return;
      if (node in this.picture.commands) command(node);
      else if (node in this.picture.links) goTo(this.picture.links[node]);
    };
    this.svg.onkeydown = (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      command(event.target.dataset.node);
    };
    this.svg.onpointerover = ({ target }) => this.onPoint?.(this.isTree && numberAt(target) ? Number(numberAt(target)) : null);
    this.svg.addEventListener("pointerleave", () => this.onPoint?.(null));
    // On the svg itself, a listener for focus would make it a tab stop.
    this.svg.parentElement.addEventListener("focusin", ({ target }) => {
      if (target.matches("[data-node]:focus-visible") && this.tree.isPartial) this.tree.lookAt(this.tree.nodeOf(target));
    });
    document.fonts.addEventListener("loadingdone", () => {
      this.tree.forgetSizes();
      this.aim(true);
    });
  }

  // Any other picture has a fixed size, which its boxes give.
  get isTree() {
    return !!this.picture && !Object.keys(this.picture.boxes).length;
  }

  get view() {
    return this.isTree ? this.tree : this.camera;
  }

  // The story that a click on a node leads to is looked at from the same place.
  forget() {
    this.kept = this.commanded === undefined ? undefined : (this.tree.centre?.id ?? this.commanded);
    this.commanded = undefined;
    if (this.kept !== undefined) return;
    this.tree.folded.clear();
    this.tree.reset();
    this.picture = undefined;
  }

  show(picture, step, frame) {
    const previous = this.picture;
    const isNew = picture.svg !== previous?.svg;
    Object.assign(this, { picture, step, frame });
    if (isNew) this.load();
    const lookOf = (node) => picture.timelines[node].findLast(([from]) => from <= step)?.[1] ?? "hidden";
    if (this.isTree) {
      for (const [id, node] of this.tree.nodes) node.setLook(lookOf(id));
      this.tree.turnTo(frame?.focus, frame?.in_view ?? []);
      if (!this.tree.focus) this.tree.chosen = this.tree.nodes.get(this.kept);
      if (picture !== previous) this.offerCommands();
    } else for (const layer of this.scene.querySelectorAll("[data-node]")) layer.dataset.look = lookOf(layer.dataset.node);
    this.kept = undefined;
    this.aim(isNew);
  }

  load() {
    const { svg, parents, remark } = this.picture;
    this.tree.overview.hide();
    this.svg.role = "img";
    if (this.isTree) this.tree.load(svg, parents);
    else {
      this.scene.innerHTML = svg;
      this.svg.classList.add("zoomable");
    }
    this.scene.append(this.overlay);
    this.remark.textContent = remark;
  }

  // A title is the button's name for a screen reader, and tells whoever points at it what a click will do.
  offerCommands() {
    const { commands } = this.picture;
    this.svg.role = Object.keys(commands).length ? "group" : "img";
    for (const [id, { element }] of this.tree.nodes) {
      const label = commands[id]?.[1];
      element.role = label ? "button" : null;
      element.querySelector(".command")?.remove();
      if (label) element.prepend(Object.assign(svgElement("title", { class: "command" }), { textContent: label }));
      if (label) element.tabIndex = 0;
      else element.removeAttribute("tabindex");
    }
  }

  aim(atOnce) {
    if (this.isTree) this.tree.arrange(this.svg.getBoundingClientRect(), { glides: !atOnce });
    else if (this.picture) this.camera.fit(this.visibleBox);
  }

  fit() {
    this.view.fit();
  }

  zoom(factor) {
    this.view.zoom(factor);
  }

  get visibleBox() {
    return union(this.isTree ? [...this.tree.boxes.values()].map(extent) : Object.values(this.picture.boxes));
  }

  // Hangs the cards of a candidate split under the present node, in place of its children. "" removes them.
  tryOut(markup) {
    if (!this.isTree || !(markup || this.tree.trials.length)) return;
    this.tree.setTrials(markup);
    this.aim(false);
  }

  light(nodes) {
    const lit = new Set(nodes.map(String));
    if (this.isTree) for (const [id, node] of this.tree.nodes) node.mark("on-path", lit.has(id));
  }

  // Where a node is or is gliding to, in the units of the scene and the overlay.
  boxOf(node) {
    return this.isTree ? this.tree.boxes.get(this.tree.nodes.get(`${node}`)) : undefined;
  }

  edgeOf(node) {
    return (this.isTree && this.tree.nodes.get(`${node}`)?.edge?.getAttribute("d")) || undefined;
  }
}
