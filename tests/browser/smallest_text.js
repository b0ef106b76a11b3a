// The size in pixels of the smallest text that is in sight in an element, and that text.
(root) => {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let smallest = [Infinity, ""];
  while (walker.nextNode()) {
    const { parentElement: part, data } = walker.currentNode;
    if (!data.trim() || !part.getBoundingClientRect().width) continue;
    const { a, b } = part.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(part).fontSize) * Math.hypot(a, b);
    if (size < smallest[0]) smallest = [size, data];
  }
  return smallest;
}
