// A tree that always fits its room. Words are never shrunk: far nodes show less, or are folded.

const TREE_MARGIN = { side: 5, top: 10, bottom: 13 };
const LARGEST_GAP = 42;
const LARGEST_UNZOOMED = 1.2;
// Zooming in asks for more in each node, and then for larger words.
const ZOOMS = [[MARK, 1], [NAME, 1], [COUNTS, 1], [FULL, 1], [FULL, 1.3], [FULL, 1.7], [FULL, 2.2]];
const [USUAL_ZOOM, ZOOM_FOR_CHARTS] = [1, 3];
const DRAG_FOR_A_MOVE = 60;
// Gliding repaints every node at each frame, which would slow the steps of a large tree.
const MOST_NODES_TO_GLIDE = 60;

class TreeView {
  constructor(svg, scene) {
    Object.assign(this, { svg, scene, folded: new Set(), trials: [], wanted: [], boxes: new Map() });
    this.overview = new Overview(svg, (node) => this.lookAt(node));
    this.reset();
    svg.addEventListener("pointerover", ({ target }) => this.nodeOf(target)?.explain());
  }

  reset() {
    Object.assign(this, { zoomed: undefined, pinched: 1, dragged: [0, 0], chosen: undefined, growth: undefined });
  }

  load(markup, parents) {
    this.scene.innerHTML = markup;
    // A browser styles and lays out what is in a hidden <g>, but not what is in a hidden <svg>.
    this.layers = { element: this.scene.querySelector(".nodes"), edge: this.scene.querySelector(".edges") };
    this.undrawn = this.scene.appendChild(svgElement("svg", { display: "none" }));
    for (const layer of Object.values(this.layers)) this.undrawn.append(...layer.children);
    const font = getComputedStyle(this.layers.element).fontFamily;
    const byNumber = (kind) => new Map([...this.scene.querySelectorAll(`[data-${kind}]`)].map((part) => [part.dataset[kind], part]));
    const [cards, edges] = [byNumber("node"), byNumber("edge")];
    Object.assign(this, { nodes: new Map(), trials: [], boxes: new Map(), chosen: undefined, focus: undefined });
    // Whole-number keys come in rising order, and a parent's number is below its children's.
    for (const id in parents) {
      const node = new Card(id, cards.get(id), edges.get(id), this.nodes.get(`${parents[id]}`), font);
      node.parent?.children.push(node);
      this.nodes.set(id, node);
    }
    [this.root] = this.nodes.values();
    this.usualZoom = this.scene.querySelector(".chart") ? ZOOM_FOR_CHARTS : USUAL_ZOOM;
  }

  // Sizes that were measured before a font had arrived are wrong.
  forgetSizes() {
    for (const node of [...(this.nodes?.values() ?? []), ...this.trials]) node.sizes = {};
  }

  nodeOf(target) {
    return this.nodes?.get(target.closest("[data-heights]")?.dataset.node);
  }

  // `focus` is the number of the present node, and `wanted` those of the nodes that matter most after it.
  turnTo(focus, wanted) {
    this.setTrials("");
    this.focus?.element.classList.remove("focus");
    this.focus = this.nodes.get(`${focus}`);
    this.focus?.element.classList.add("focus");
    this.wanted = wanted.map((id) => this.nodes.get(`${id}`)).filter(Boolean);
    this.chosen = undefined;
    for (let node = this.focus; node; node = node.parent) this.folded.delete(node.id);
  }

  setTrials(markup) {
    if (this.trials.length) this.focus.ask("");
    for (const { element, edge } of this.trials) for (const part of [element, edge]) part.remove();
    this.trials = [];
    if (!markup || !this.focus) return;
    const holder = Object.assign(svgElement("g"), { innerHTML: markup }).firstChild;
    const edges = holder.querySelectorAll("[data-edge]");
    this.trials = [...holder.querySelectorAll("[data-trial]")].map((element, index) => new Card(`trial ${index}`, element, edges[index], this.focus, this.focus.font));
    for (const trial of this.trials) trial.setLook("trial");
    this.focus.ask(holder.dataset.question);
    this.layers.edge.append(...edges);
    this.layers.element.append(...this.trials.map((trial) => trial.element));
  }

  // The nodes that exist at this step, outside what the visitor has folded.
  present() {
    const nodes = [this.root];
    for (const node of nodes) {
      const children = node === this.focus && this.trials.length ? this.trials : node.children;
      node.shown = this.folded.has(node.id) ? [] : children.filter((child) => child.look !== "hidden");
      nodes.push(...node.shown);
    }
    return nodes;
  }

  // Fits the tree to a room, in pixels. With `isWhole` every node has its counts, even if the tree overflows.
  // Returns the size that the tree takes.
  arrange(room = this.room, { glides = true, isWhole = false } = {}) {
    // While nodes are worked on, words only get smaller: the tree would otherwise swell and shrink at each step.
    const isSettled = this.focus && room.width === this.room?.width && room.height === this.room?.height;
    const largest = (isSettled && this.growth) || LARGEST_UNZOOMED;
    this.room = room;
    // Text grows with the screen, and the tree with it.
    const unit = Math.max(1, parseFloat(getComputedStyle(this.svg).fontSize) / 16);
    const zoomed = this.zoomed ?? this.usualZoom;
    const [least, enlarged] = ZOOMS[zoomed];
    const [width, height] = [room.width - 2 * TREE_MARGIN.side, room.height - TREE_MARGIN.top - TREE_MARGIN.bottom];
    const inner = { width: width / unit / enlarged, height: height / unit / enlarged };
    const nodes = this.present();
    const centre = (this.centre = [this.chosen, this.focus, this.root].find((node) => nodes.includes(node)));

    // A node that will be split keeps room for its children, so that the tree stays still when they come.
    const isWaiting = this.focus?.look === "open" && this.focus.children.length && !this.focus.shown.length;
    const space = isWaiting ? [roomForChildren(this.focus)] : [];
    if (space.length) this.focus.shown = space;
    const isWorkedOn = centre !== this.root || centre === this.focus;
    const request = { nodes: [...nodes, ...space], centre, wanted: new Set(this.wanted), room: inner, least, isWorkedOn, fills: zoomed <= this.usualZoom };
    const details = isWhole ? new Map(nodes.map((node) => [node, COUNTS])) : chooseDetails(request);
    const layout = layOut(details);
    const spare = Math.min(inner.width / layout.width, inner.height / (layout.height + 10 * (layout.levels.length - 1)));
    const growth = (this.growth = Math.max(1, Math.min(spare, largest)));
    const gaps = Math.max(layout.levels.length - 1, 1);
    const gap = LEVEL_GAP + Math.max(0, Math.min((inner.height / growth - layout.height) / gaps, LARGEST_GAP - LEVEL_GAP));
    const boxes = boxesOf(details, layout, Math.floor(gap));
    if (space.length) this.focus.shown = [];
    boxes.delete(space[0]);

    const scale = unit * enlarged * growth;
    const used = { width: scale * layout.width + 2 * TREE_MARGIN.side, height: scale * (layout.height + gaps * (gap - LEVEL_GAP)) + TREE_MARGIN.top + TREE_MARGIN.bottom };
    const middle = Math.max(room.width, isWhole ? used.width : 0) / 2;
    this.scene.classList.toggle("gliding", glides && this.boxes.size > 0 && boxes.size <= MOST_NODES_TO_GLIDE);
    this.scene.style.transform = `translate(${middle}px, ${TREE_MARGIN.top}px) scale(${scale})`;
    this.draw(details, boxes);

    this.isPartial = nodes.some((node) => !(details.get(node) > MARK));
    // The buttons for zooming come with the first node that lacks room, and then stay.
    if (nodes.some((node) => details.get(node) !== FULL)) this.svg.classList.add("zoomable");
    const onScreen = ([left, top, right, bottom]) => [middle + scale * left, TREE_MARGIN.top + scale * top, middle + scale * right, TREE_MARGIN.top + scale * bottom];
    if (boxes.size < nodes.length) this.overview.show(this.root, boxes, centre, room, [...boxes.values()].map(extent).map(onScreen));
    else this.overview.hide();
    this.outcome = `${scale} ${[...boxes.keys()].map((node) => `${node.id}:${details.get(node)}`)}`;
    return used;
  }

  draw(details, boxes) {
    for (const node of this.boxes.keys()) if (!boxes.has(node)) node.hide(this.undrawn);
    Object.assign(this, { details, boxes });
    this.bringOut([...this.nodes.values()].filter((node) => boxes.has(node)));
    const label = this.layers.element.dataset.fold;
    for (const [node, box] of boxes) {
      node.place(details.get(node), box, boxes.get(node.parent));
      const isFolded = node.hasMore || this.folded.has(node.id) || node.shown.some((child) => !boxes.has(child));
      node.showFoldButton(details.get(node), box.height, isFolded, label);
    }
  }

  // Keeps the nodes in the order of their numbers, which is the order of the Tab key.
  bringOut(nodes) {
    for (const [kind, layer] of Object.entries(this.layers)) {
      let next = layer.firstChild;
      for (const { [kind]: part } of nodes) {
        if (part === next) next = next.nextSibling;
        else if (part) layer.insertBefore(part, next);
      }
    }
  }

  lookAt(node) {
    if (!node || node === this.centre) return;
    this.chosen = node;
    this.arrange();
  }

  // Handles a click that only changes the view, and says whether it was one.
  click(target) {
    const node = this.nodeOf(target);
    const isOnFold = !!target.closest(".fold");
    if (!node || !(isOnFold || this.details.get(node) === MARK)) return false;
    const undrawn = node.shown.filter((child) => !this.boxes.has(child));
    if (this.folded.delete(node.id) || !isOnFold || undrawn.length) {
      // Of many children, each click brings the next ones.
      const last = node.shown.findLastIndex((child) => this.boxes.has(child));
      this.chosen = isOnFold && last >= 0 ? (node.shown[last + 1] ?? undrawn[0]) : node;
    } else if (node.hasMore) return false;
    else this.folded.add(node.id);
    this.arrange();
    return true;
  }

  // Goes to the next zoom that changes the picture.
  zoom(factor) {
    this.pinched *= factor;
    if (Math.abs(Math.log(this.pinched)) < 0.25) return;
    const [direction, { outcome, zoomed }] = [Math.sign(this.pinched - 1), this];
    this.pinched = 1;
    this.zoomed ??= this.usualZoom;
    while (this.outcome === outcome && ZOOMS[this.zoomed + direction]) {
      this.zoomed += direction;
      this.arrange();
    }
    if (this.outcome === outcome) this.zoomed = zoomed;
  }

  // Dragging the tree moves the centre the other way: to the parent, the largest child or a neighbour.
  pan(dx, dy) {
    const [x, y] = (this.dragged = [this.dragged[0] + dx, this.dragged[1] + dy]);
    if (Math.hypot(x, y) < DRAG_FOR_A_MOVE || !this.isPartial) return;
    this.dragged = [0, 0];
    const { centre } = this;
    const level = this.present().filter((node) => node.depth === centre.depth);
    if (Math.abs(x) <= Math.abs(y)) this.lookAt(y > 0 ? centre.parent : centre.shown.toSorted((a, b) => b.weight - a.weight)[0]);
    else this.lookAt(level.length > 1 ? level[level.indexOf(centre) - Math.sign(x)] : centre.shown.at(x > 0 ? 0 : -1));
  }

  fit() {
    this.reset();
    this.chosen = this.root;
    this.arrange();
  }
}

// A node's box with its label, as [left, top, right, bottom].
function extent({ x, y, width, height, labelWidth, labelHeight }) {
  const half = Math.max(width, labelWidth) / 2;
  return [x - half, y - labelHeight, x + half, y + height];
}

function roomForChildren(parent) {
  const sizeAt = (detail) => (detail ? parent.sizeAt(Math.min(detail, COUNTS)) : parent.sizeAt(MARK));
  return { parent, depth: parent.depth + 1, shown: [], weight: 0, sizeAt: (detail) => ({ ...sizeAt(detail), labelWidth: 0, labelHeight: LINE_HEIGHT + 7 }) };
}
