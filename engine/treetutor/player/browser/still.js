// Shows the fullest of Python's pictures that fits, scrolled so that its lit node, or else its root, is in the middle.

export default function ({ parentElement, data }) {
  const figure = parentElement.querySelector("figure");
  const find = (selector) => figure.querySelector(selector);
  const overflows = (view) => view.scrollWidth > view.clientWidth || view.scrollHeight > view.clientHeight;

  function show() {
    const isUnfolded = figure.classList.contains("unfolded");
    figure.classList.remove("tight");
    const fitting = data.findIndex((picture) => {
      figure.innerHTML = picture;
      return !overflows(find(".view"));
    });
    if (isUnfolded) figure.innerHTML = data[0];
    figure.classList.toggle("tight", fitting < 0 && !isUnfolded && data.length > 1);
    const more = find("input");
    if (more) Object.assign(more, { checked: isUnfolded }).parentElement.hidden = fitting === 0;
    const [node, view] = [find(".lit") ?? find("[data-node]"), find(".view")].map((one) => one.getBoundingClientRect());
    find(".view").scrollBy((node.left + node.right - view.left - view.right) / 2, (node.top + node.bottom - view.top - view.bottom) / 2);
  }

  figure.onchange = () => {
    figure.classList.toggle("unfolded");
    show();
    find("input").focus();
  };
  show();
  let width = figure.clientWidth;
  const watcher = new ResizeObserver(() => {
    if (width === figure.clientWidth) return;
    width = figure.clientWidth;
    requestAnimationFrame(show);
  });
  watcher.observe(figure);
  return () => watcher.disconnect();
}
