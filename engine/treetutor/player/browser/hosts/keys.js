// Arrow keys and a presenter's clicker, heard anywhere on the page unless a control needs them.

const STEPPING = { ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back", Home: "first", End: "last" };
const WHILE_PRESENTING = { ArrowDown: "down", ArrowUp: "up", " ": "next", Enter: "confirm", b: "blank", ".": "blank", c: "chart", Escape: "exit" };
const IN_A_LECTURE = { "[": "linkBack", "]": "linkNext" };
const TYPING = 'textarea, input:not([type="radio"], [type="checkbox"], [type="file"], [aria-expanded="false"], .scrubber), canvas, [role="slider"], [role="dialog"] *, select';
const STEERED_BY_ARROWS = '[role="radio"], [role="tab"], [type="radio"], [role="radiogroup"] *, [role="menuitem"]';
const PRESSED_BY_ENTER = "a, button, summary, input, tr, [role]:not([role=region])";

function actionFor({ key, code, shiftKey }, { isPresenting, isLecture }) {
  // A clicker's button for starting the show would otherwise reload the page.
  if (key === "F5") return isPresenting || isLecture ? "resume" : undefined;
  if (shiftKey) return undefined;
  // With a Korean layout, the B key gives ㅠ, and an input method may give no character at all.
  const typed = /^(\P{ASCII}|Process)$/u.test(key) ? code.replace("Key", "") : key;
  const name = typed?.length === 1 ? typed.toLowerCase() : key;
  return STEPPING[name] ?? ((isPresenting && WHILE_PRESENTING[name]) || (isLecture && IN_A_LECTURE[name]));
}

// `presenter.press` says whether it had a use for the key.
function listenForKeys(presenter) {
  // After a click on a tab or a choice, arrows still step. After Tab, they belong to the focused control.
  let isTabbing = false;
  document.addEventListener("pointerdown", () => (isTabbing = false), { capture: true });
  const onKey = (event) => {
    if (event.key === "Tab") isTabbing = true;
    const action = actionFor(event, presenter);
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    const { key } = event;
    const target = event.composedPath()[0];
    const isClicker = key === "F5" || (key.startsWith("Page") && !target.matches("textarea, canvas"));
    const isNeeded =
      target.matches(TYPING) ||
      (isTabbing && target.matches(STEERED_BY_ARROWS)) ||
      ((key.length === 1 || key === "Process") && target.matches('[role="combobox"]')) ||
      (["Enter", " "].includes(key) && target.matches(PRESSED_BY_ENTER));
    if ((isNeeded && !isClicker) || !presenter.press(action)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("keydown", onKey, { capture: true });
}
