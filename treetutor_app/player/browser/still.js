// Shows the picture that Python drew, scrolled so that its lit node, or else its root, is in the middle.

export default function ({ parentElement, data }) {
  const find = (selector) => parentElement.querySelector(selector);
  find("figure").innerHTML = data;
  const [node, view] = [find(".lit") ?? find("[data-node]"), find(".view")].map((one) => one.getBoundingClientRect());
  find(".view").scrollBy((node.left + node.right - view.left - view.right) / 2, (node.top + node.bottom - view.top - view.bottom) / 2);
}
