// A phone shows only the first few tabs of a bar, so the one that a link opens is scrolled into view.

function showOpenTabs() {
  for (const tab of document.querySelectorAll('[role="tab"][aria-selected="true"]')) {
    const bar = tab.closest('[role="tablist"]');
    if (bar.shownTab === tab) continue;
    bar.shownTab = tab;
    // scrollIntoView would move the page as well.
    const [own, whole] = [tab, bar].map((part) => part.getBoundingClientRect());
    if (own.left < whole.left || own.right > whole.right) bar.scrollLeft += (own.left + own.right - whole.left - whole.right) / 2;
  }
}

if (!window.openTabs) {
  window.openTabs = new MutationObserver(showOpenTabs);
  window.openTabs.observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-selected"] });
  showOpenTabs();
}
