// Lists what is wrong with a tree as it is on screen.
(svg) => {
  const faults = [];
  const seen = (selector, within = svg) => [...within.querySelectorAll(selector)].filter((one) => one.getBoundingClientRect().width);
  const holds = (outer, inner) => {
    const [a, b] = [outer, inner].map((one) => one.getBoundingClientRect());
    return a.left <= b.left + 1 && a.right >= b.right - 1 && a.top <= b.top + 2 && a.bottom >= b.bottom - 2;
  };
  for (const text of seen("text")) {
    if (parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a < 11.99) faults.push(`small: ${text.textContent}`);
    const frame = text.closest("[data-node], [data-trial]").querySelector(text.matches(".label") ? ".pill" : ".card");
    if (!holds(frame, text)) faults.push(`outside its box: ${text.textContent}`);
  }
  const boxes = seen(".card, .pill");
  for (const box of boxes) if (!holds(svg, box)) faults.push(`clipped: ${box.parentNode.textContent}`);
  boxes.map((one) => one.getBoundingClientRect()).forEach((a, index, all) => {
    if (all.slice(0, index).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)) faults.push("overlap");
  });
  const focus = svg.querySelector(".focus");
  if (focus && !seen("text", focus).length) faults.push("the present node is not in view");
  if (focus?.matches(".folded:not([data-more])")) faults.push("a child is not in view");
  if (focus && svg.querySelector(`[data-edge="${focus.dataset.node}"].from-above`)) faults.push("the parent is not in view");
  return boxes.length ? faults : ["nothing is drawn"];
}
