// Fits a finished tree to its frame. One that must be seen whole scrolls instead, with its marked node in the middle.

export default function ({ parentElement, data }) {
  const figure = parentElement.querySelector("figure");
  figure.innerHTML = data.frame;
  const [view, svg, scene] = [".view", "svg", ".scene"].map((selector) => figure.querySelector(selector));
  const isWhole = view.matches(".whole");
  const tree = new TreeView(svg, scene);
  tree.load(data.svg, data.parents);
  for (const node of tree.nodes.values()) node.setLook(node.element.querySelector(".test") ? "test" : "leaf");
  tree.turnTo(data.lit, []);
  if (!isWhole) {
    const gestures = new Gestures(svg, () => tree);
    svg.onclick = ({ target }) => gestures.wasDragged || tree.click(target);
  }

  function show() {
    // The frame may be as high as its contents, up to a limit, and this finds the limit.
    Object.assign(svg.style, { width: "100%", height: "100vh" });
    const room = { width: view.offsetWidth, height: view.offsetHeight };
    const used = tree.arrange(room, { glides: false, isWhole });
    svg.style.height = `${tree.isPartial ? room.height : Math.floor(used.height)}px`;
    if (!isWhole) return;
    svg.style.minWidth = `${Math.floor(used.width)}px`;
    const [node, frame] = [(tree.focus ?? tree.root).element, view].map((one) => one.getBoundingClientRect());
    view.scrollBy((node.left + node.right - frame.left - frame.right) / 2, (node.top + node.bottom - frame.top - frame.bottom) / 2);
  }

  const listening = new AbortController();
  const remeasure = () => {
    tree.forgetSizes();
    show();
  };
  document.fonts.addEventListener("loadingdone", remeasure, { signal: listening.signal });
  show();
  let width = figure.clientWidth;
  const watcher = new ResizeObserver(() => {
    if (width === figure.clientWidth) return;
    width = figure.clientWidth;
    requestAnimationFrame(show);
  });
  watcher.observe(figure);
  return () => {
    watcher.disconnect();
    listening.abort();
  };
}
