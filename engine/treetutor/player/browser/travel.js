// Moves the markers and bands that Python drew from a node to its children.

const TRIP_MS = 330;
const LAST_DEPARTURE_MS = 140;
const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

function travel(stage, node, travellers) {
  const start = stage.boxOf(node);
  stage.overlay.innerHTML = start && !prefersStill() ? travellers : "";
  const children = new Set();
  for (const traveller of [...stage.overlay.children]) {
    const [child, turn, from, to] = traveller.dataset.trip.split(" ").map(Number);
    const [end, edge] = [stage.boxOf(child), stage.edgeOf(child)];
    if (!end || !edge) {
      traveller.remove();
      continue;
    }
    children.add(child);
    const inside = ({ x, y, width, height }, across) => `${x + 0.4 * across * width} ${y + Math.max(height - 11, 0)}`;
    const way = `M${inside(start, from)}L${edge.slice(1)}L${inside(end, to)}`;
    const isBand = traveller.matches(".band");
    if (isBand) traveller.setAttribute("d", edge);
    else traveller.style.offsetPath = `path("${way}")`;
    const moves = isBand ? { strokeDashoffset: [0.8, -1] } : { offsetDistance: ["0%", "100%"] };
    const duration = TRIP_MS + isBand * LAST_DEPARTURE_MS;
    const timing = { duration, delay: turn * LAST_DEPARTURE_MS, easing: "ease-in-out", fill: "both" };
    traveller.animate(moves, timing).onfinish = () => traveller.remove();
  }
  // A child's own markers appear as the travellers arrive.
  for (const child of children) {
    stage.scene.querySelector(`[data-node="${child}"] .strip`)?.animate({ opacity: [0, 0, 0, 1] }, TRIP_MS + LAST_DEPARTURE_MS);
  }
}
