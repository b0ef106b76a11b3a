// Chooses which of a tree's nodes to draw, in how much detail and where, so that they fit a room.
// A node has `parent`, `shown` (its children at this step), `depth`, `weight`, `look` and `sizeAt(detail)`.

// As in drawing/cards.py.
const [MARK, NAME, COUNTS, FULL] = [0, 1, 2, 3];
const SIBLING_GAP = 6;
const COUSIN_GAP = 10;
const MARK_GAP = 3;
const LEVEL_GAP = 13;
const MOST_NODES_DRAWN = 160;

// A branch's label means nothing beneath a parent that has no words.
const hasLabel = (node, details) => details.get(node) > MARK && details.get(node.parent) > MARK;

// Reingold and Tilford's layout: subtrees as close as their outlines allow, each parent over its children.
function layOut(details) {
  const levels = [];
  const offsets = new Map();
  function outline(node, depth) {
    const size = node.sizeAt(details.get(node));
    const isLabelled = hasLabel(node, details);
    const level = (levels[depth] ??= { card: 0, label: 0 });
    level.card = Math.max(level.card, size.height);
    if (isLabelled) level.label = Math.max(level.label, size.labelHeight);
    const children = node.shown.filter((child) => details.has(child));
    const [left, right] = [[], []];
    let shift = 0;
    for (const child of children) {
      const [from, to] = outline(child, depth + 1);
      const isMark = details.get(child) === MARK;
      const gap = (row) => (isMark ? MARK_GAP : row ? COUSIN_GAP : SIBLING_GAP);
      for (let row = 0; row < Math.min(from.length, right.length); row++) shift = Math.max(shift, right[row] + gap(row) - from[row]);
      offsets.set(child, shift);
      for (let row = 0; row < from.length; row++) {
        left[row] ??= from[row] + shift;
        right[row] = to[row] + shift;
      }
    }
    const middle = shift / 2;
    for (const child of children) offsets.set(child, offsets.get(child) - middle);
    const half = Math.max(size.width, isLabelled ? size.labelWidth : 0) / 2;
    return [[-half, ...left.map((x) => x - middle)], [half, ...right.map((x) => x - middle)]];
  }
  let [top] = details.keys();
  while (details.has(top.parent)) top = top.parent;
  const [lefts, rights] = outline(top, 0);
  const [left, right] = [Math.min(...lefts), Math.max(...rights)];
  offsets.set(top, -(left + right) / 2);
  const height = levels.reduce((sum, level) => sum + level.card + level.label + LEVEL_GAP, -LEVEL_GAP);
  return { top, levels, offsets, width: right - left, height };
}

// Lists the nodes in rings of growing distance from the centre. A ring is made of families: a parent and its children.
function ringsAround(centre, wanted) {
  const rings = [];
  const waiting = [[centre, undefined, 0]];
  for (const [node, from, distance] of waiting) {
    if (node.shown.length) (rings[distance] ??= []).push(node);
    for (const next of [...node.shown, node.parent]) {
      const step = wanted.has(next) ? 1 : next === node.parent ? 3 : 2;
      if (next && next !== from) waiting.push([next, node, distance + step]);
    }
  }
  return rings.filter(Boolean).map((ring) => ring.sort((a, b) => b.weight - a.weight));
}

// Gives each node that is drawn its detail. The centre, its children and its parent are served first.
// Other nodes have the detail `least`; with `fills`, those beyond them have less.
// With `isWorkedOn`, the centre's details come before other nodes' names.
function chooseDetails({ nodes, centre, wanted, room, least, isWorkedOn, fills }) {
  const details = new Map([[centre, NAME]]);
  // Raises all of these nodes to a detail, if there is room.
  function raise(group, detail) {
    const before = group.map((node) => [node, details.get(node)]).filter(([, old]) => !(old >= detail));
    if (!before.length) return true;
    for (const [node] of before) details.set(node, detail);
    const size = details.size <= MOST_NODES_DRAWN && layOut(details);
    if (size && size.width <= room.width && size.height <= room.height) return true;
    for (const [node, old] of before) old === undefined ? details.delete(node) : details.set(node, old);
    return false;
  }
  // Of a family too large to name, the first two are named and the rest are marks.
  function nameMost(family) {
    if (raise(family, NAME)) return;
    for (const node of family.slice(0, 2)) raise([node], NAME);
    raise(family, MARK);
    family.every((node) => raise([node], NAME));
  }
  if (raise(nodes, FULL)) return details;

  const { parent } = centre;
  const above = parent ? [parent] : [];
  const rank = (node) => [...wanted, node].indexOf(node);
  const children = centre.shown.toSorted((a, b) => rank(a) - rank(b) || b.weight - a.weight);
  const place = (node) => Math.abs(parent.shown.indexOf(node) - parent.shown.indexOf(centre));
  const siblings = parent?.shown.toSorted((a, b) => place(a) - place(b)) ?? [];
  const drawn = (group) => group.filter((node) => details.has(node));
  const named = (group) => group.filter((node) => details.get(node) > MARK);
  raise(above, MARK);
  raise(children.slice(0, 2), MARK);
  raise(above, NAME);
  nameMost(children);
  if (details.has(parent)) raise(siblings, MARK);
  const best = isWorkedOn ? FULL : least;
  for (let detail = COUNTS; detail <= best; detail++) {
    for (const group of [[centre], named(children)]) raise(group, detail);
    if (details.has(parent)) raise(siblings, NAME);
  }
  for (let detail = COUNTS; detail <= best; detail++) raise(drawn(above), detail);
  if (details.has(parent)) nameMost(siblings);

  const rings = ringsAround(centre, wanted);
  function spread(detail, isServed) {
    const touches = (node) => [node, ...node.shown].some((one) => details.get(one) >= Math.min(detail, NAME));
    for (const ring of rings) {
      const families = ring.filter((node) => touches(node) && isServed(node)).map((node) => [node, ...node.shown]);
      if (!raise(families.flat(), detail) && families.length > 1) for (const family of families) raise(family, detail);
    }
  }
  // What has been pruned away gets only the room that the tree itself leaves.
  const isStanding = (node) => node.shown[0].look !== "ghost";
  for (const isServed of nodes.some((node) => node.look === "ghost") ? [isStanding, Boolean] : [Boolean]) {
    for (let detail = least; detail >= (fills ? MARK : least); detail--) spread(detail, isServed);
  }
  // Room that is left goes to more detail, for every node or else a level at a time.
  for (const detail of [COUNTS, FULL]) {
    const all = named([...details.keys()]);
    const away = (node) => Math.abs(node.depth - centre.depth - 0.25);
    const levels = [...Map.groupBy(all.toSorted((a, b) => away(a) - away(b)), away).values()];
    if (!raise(all, detail)) levels.every((level) => raise(level, detail));
  }
  return details;
}

// Turns a layout into boxes: `x` is a card's centre, `y` its top, and `floor` the bottom of its level.
function boxesOf(details, { top, levels, offsets }, gap) {
  const tops = [];
  levels.reduce((y, level) => tops[tops.push(y + level.label) - 1] + level.card + gap, 0);
  const boxes = new Map();
  const waiting = [[top, 0, 0]];
  for (const [node, parentX, depth] of waiting) {
    const [x, y] = [parentX + offsets.get(node), tops[depth]];
    const size = node.sizeAt(details.get(node));
    const label = hasLabel(node, details) ? {} : { labelWidth: 0, labelHeight: 0 };
    boxes.set(node, { ...size, ...label, x, y, ceiling: y - levels[depth].label, floor: y + levels[depth].card });
    for (const child of node.shown) if (details.has(child)) waiting.push([child, x, depth + 1]);
  }
  return boxes;
}
