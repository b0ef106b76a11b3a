// The working beside the tree: shows the parts for a phase, and the working of the chosen row.

// A presenter's Next shows the working of so many candidates before it goes on.
const MOST_CANDIDATES_TOURED = 4;
const SHRUNK_SIZES = ["0.94em", "0.88em"];
const UNNOTICED_PX = 10;

const stop = (event) => event.stopImmediatePropagation();

// The list shrinks to make room for a split's controls. scrollIntoView would move the page as well.
function keepInList(row) {
  const list = row?.closest(".candidates");
  if (row) list.scrollTop = Math.min(Math.max(list.scrollTop, row.offsetTop + 1.5 * row.offsetHeight - list.clientHeight), row.offsetTop - row.offsetHeight);
}

class Panel {
  constructor(root, goTo, onChoice, send) {
    this.element = root.querySelector(".panel");
    this.choice = null;
    this.onChoice = onChoice;
    const activate = (event) => {
      const { step, choice, command } = event.target.closest("[data-step], [data-choice], [data-command]")?.dataset ?? {};
      if (step !== undefined) goTo(Number(step));
      if (command !== undefined) send(command);
      if (choice !== undefined) this.choose(choice);
    };
    this.element.onclick = activate;
    this.element.onchange = ({ target }) => target.dataset.sends && send(`${target.dataset.sends} ${target.value}`);
    this.element.onkeydown = (event) => {
      if (!["Enter", " "].includes(event.key) || !event.target.matches("tr")) return;
      event.preventDefault();
      activate(event);
    };
  }

  show(html, step, frame) {
    const { element } = this;
    const isAnotherNode = frame.focus !== this.focus;
    if (isAnotherNode || (this.isToured && step !== this.step)) this.choice = null;
    this.isToured &&= step === this.step;
    const isNew = html !== this.html;
    const scrolled = isNew && !isAnotherNode ? element.querySelector(".candidates")?.scrollTop : 0;
    const focused = element.querySelector(":focus");
    if (isNew) {
      // Taking a focused field away would report its text as a change.
      element.addEventListener("change", stop, true);
      element.innerHTML = html;
      element.removeEventListener("change", stop, true);
    }
    element.dataset.phase = frame.phase;
    for (const button of element.querySelectorAll("nav [data-step]")) {
      button.ariaCurrent = `${Number(button.dataset.step) === step}`;
    }
    // Scrolling lays the panel out, so the formulas of other phases and candidates are hidden first.
    this.paintChoice();
    this.fit();
    if (focused && !focused.checkVisibility()) this.refocus(focused.dataset);
    if (isNew) {
      element.querySelector(".candidates")?.scrollTo(0, scrolled);
      keepInList(element.querySelector(".tried"));
    }
    if (step !== this.step) element.scrollTop = 0;
    if (step !== this.step) keepInList(element.querySelector(".chosen"));
    Object.assign(this, { html, step, focus: frame.focus });
  }

  choose(choice) {
    this.choice = Number(choice);
    this.paintChoice();
    this.fit();
    this.onChoice();
  }

  // These three say whether there was anywhere to go.
  moveChoice(direction, most = Infinity) {
    const rows = [...this.element.querySelectorAll("[data-choice]")].filter((row) => row.checkVisibility()).slice(0, most);
    const place = rows.findIndex((row) => row.classList.contains("chosen"));
    const row = place >= 0 && rows[place + direction];
    if (!row) return false;
    this.choose(row.dataset.choice);
    this.element.scrollTop = 0;
    keepInList(row);
    return true;
  }

  tour(direction) {
    if (this.element.dataset.phase !== "candidates") return false;
    this.isToured = true;
    return this.moveChoice(direction, MOST_CANDIDATES_TOURED);
  }

  scroll(direction) {
    const { element } = this;
    const room = direction > 0 ? element.scrollHeight - element.clientHeight - element.scrollTop : element.scrollTop;
    if (room > UNNOTICED_PX) element.scrollBy(0, direction * 0.8 * element.clientHeight);
    return room > UNNOTICED_PX;
  }

  // Working that overflows first drops what it repeats from the step before, and is then set a little smaller.
  // If that is not enough, it scrolls at full size.
  fit() {
    const { element } = this;
    const isWide = (part) => part.scrollWidth > part.clientWidth + 1;
    const isTooWide = () => [element, ...element.querySelectorAll(".candidates")].some(isWide);
    const fitsAt = (size) => {
      element.style.fontSize = size;
      return !isTooWide() && element.scrollHeight <= element.clientHeight + 1;
    };
    element.classList.remove("tight");
    if (fitsAt("")) return;
    element.classList.add("tight");
    if (["", ...SHRUNK_SIZES].some(fitsAt)) return;
    element.style.fontSize = "";
    if (isTooWide()) element.style.fontSize = SHRUNK_SIZES.at(-1);
  }

  // On the same control if it is still there, so that the keyboard never starts again from the top of the page.
  refocus({ command, sends, choice }) {
    const same = this.element.querySelector(`[data-command="${command}"], [data-sends="${sends}"], [data-choice="${choice}"]`);
    (same?.checkVisibility() ? same : this.element).focus({ preventScroll: true });
  }

  paintChoice() {
    const { element } = this;
    const rows = [...element.querySelectorAll("[data-choice]")];
    const chosen = `${this.choice ?? rows[0]?.dataset.choice}`;
    for (const row of rows) row.ariaCurrent = `${row.classList.toggle("chosen", row.dataset.choice === chosen)}`;
    for (const section of element.querySelectorAll("[data-phases]")) {
      const owner = section.querySelector("[data-for]")?.dataset.for ?? chosen;
      section.hidden = owner !== chosen || !section.dataset.phases.split(" ").includes(element.dataset.phase);
    }
  }
}
