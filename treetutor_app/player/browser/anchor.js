// A link that ends in #tabs opens on the charts beneath the player, to which a clicker cannot scroll.

const TABS_ANCHOR = "#tabs";

function openAtTabs(signal) {
  // The tabs arrive after the player and then grow, so they are followed until the visitor takes over.
  const following = new ResizeObserver(() => {
    const tabs = document.querySelector('[data-testid="stMain"] [data-testid="stTabs"]');
    if (!tabs) return;
    tabs.style.scrollMarginTop = "4rem";
    tabs.scrollIntoView();
  });
  following.observe(document.querySelector('[data-testid="stMainBlockContainer"]'));
  const letGo = () => following.disconnect();
  for (const type of ["pointerdown", "keydown", "wheel"]) document.addEventListener(type, letGo, { capture: true, signal });
  signal.addEventListener("abort", letGo);
}
