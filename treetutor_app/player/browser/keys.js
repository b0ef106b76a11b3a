// Arrow keys and a presenter's clicker, heard anywhere on the page unless a control needs them.

const KEY_ACTIONS = { ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back", Home: "first", End: "last" };
const TYPING = 'textarea, input:not([type="radio"], [type="checkbox"], [type="file"], [aria-expanded="false"], .scrubber), canvas, [role="slider"], [role="dialog"] *, select';
const STEERED_BY_ARROWS = '[role="radio"], [role="tab"], [type="radio"], [role="radiogroup"] *, [role="menuitem"]';

function listenForKeys(act, hasSteps, signal) {
  // After a click on a tab or a choice, arrows still step. After Tab, they belong to the focused control.
  let isTabbing = false;
  document.addEventListener("pointerdown", () => (isTabbing = false), { capture: true, signal });
  const onKey = (event) => {
    if (event.key === "Tab") isTabbing = true;
    const action = KEY_ACTIONS[event.key];
    if (!action || !hasSteps() || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const target = event.composedPath()[0];
    const isClicker = event.key.startsWith("Page") && !target.matches("textarea, canvas");
    if (!isClicker && (target.matches(TYPING) || (isTabbing && target.matches(STEERED_BY_ARROWS)))) return;
    event.preventDefault();
    event.stopPropagation();
    act(action);
  };
  document.addEventListener("keydown", onKey, { capture: true, signal });
}
