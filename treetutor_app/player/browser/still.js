// Shows the picture that Python drew, scrolled so that its root is in the middle.

export default function ({ parentElement, data }) {
  const find = (selector) => parentElement.querySelector(selector);
  find("figure").innerHTML = data;
  const [root, view] = ['[data-node="0"]', ".view"].map((selector) => find(selector).getBoundingClientRect());
  find(".view").scrollLeft = (root.left + root.right - view.left - view.right) / 2;
}
