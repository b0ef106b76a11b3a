// The calculation beside the tree and the list beneath it: shows the parts for a phase, and for the chosen row.

// A presenter's Next shows the calculation of so many candidates before it goes on.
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
    Object.assign(this, { root, onChoice, choice: null, element: root.querySelector(".panel"), beneath: root.querySelector(".beneath") });
    const activate = (event) => {
      const { step, choice, command } = event.target.closest("[data-step], [data-choice], [data-command]")?.dataset ?? {};
      if (step !== undefined) goTo(Number(step));
      if (command !== undefined) send(command);
      if (choice !== undefined) this.choose(choice);
      // After a click, the next key would put a ring around this row, though another is being looked at.
      if (event.pointerType && event.currentTarget === this.beneath) event.target.closest("tr")?.blur();
    };
    for (const part of [this.element, this.beneath]) {
      part.onclick = activate;
      part.onchange = ({ target }) => target.dataset.sends && send(`${target.dataset.sends} ${target.value}`);
      part.onkeydown = (event) => {
        if (!["Enter", " "].includes(event.key) || !event.target.matches("tr")) return;
        event.preventDefault();
        activate(event);
      };
    }
  }

  // Changes the contents without laying them out. `settle` does that, once every pane has its own.
  show(html, beneath, step, frame) {
    const { element } = this;
    const isAnotherNode = frame.focus !== this.frame?.focus;
    if (isAnotherNode || ((this.isToured || beneath) && step !== this.step)) this.choice = null;
    this.isToured &&= step === this.step;
    const isNew = html !== this.html;
    const scrolled = isNew && !isAnotherNode ? element.querySelector(".candidates")?.scrollTop : 0;
    this.change = { isNew, scrolled, hasStepped: step !== this.step, focused: this.root.querySelector(":is(.panel, .beneath) :focus") };
    if (isNew) {
      // Taking a focused field away would report its text as a change.
      element.addEventListener("change", stop, true);
      element.innerHTML = html;
      element.removeEventListener("change", stop, true);
      this.previewed = "";
    }
    if (beneath !== this.listed) this.beneath.innerHTML = this.listed = beneath;
    this.root.dataset.phase = frame.phase;
    for (const line of element.querySelectorAll("nav :is([data-step], [data-lit-at])")) {
      line.ariaCurrent = `${Number(line.dataset.step ?? line.dataset.litAt) === step}`;
    }
    Object.assign(this, { html, step, frame });
    this.paintChoice();
  }

  showPreviewed(html) {
    if (html !== this.previewed) this.element.querySelector(".previewed").innerHTML = this.previewed = html;
  }

  settle() {
    const { element } = this;
    const { isNew, scrolled, hasStepped, focused } = this.change;
    this.fit();
    if (focused && !focused.checkVisibility()) this.refocus(focused.dataset);
    if (isNew) {
      element.querySelector(".candidates")?.scrollTo(0, scrolled);
      keepInList(element.querySelector(".tried"));
    }
    if (hasStepped) element.scrollTop = 0;
    if (hasStepped) keepInList(this.root.querySelector(".chosen"));
  }

  choose(choice) {
    this.choice = Number(choice);
    this.paintChoice();
    this.onChoice();
    this.fit();
  }

  // These three say whether there was anywhere to go.
  moveChoice(direction, most = Infinity) {
    const rows = [...this.root.querySelectorAll("[data-choice]")].filter((row) => row.checkVisibility()).slice(0, most);
    const place = rows.findIndex((row) => row.classList.contains("chosen"));
    const row = place >= 0 && rows[place + direction];
    if (!row) return false;
    this.choose(row.dataset.choice);
    this.element.scrollTop = 0;
    keepInList(row);
    return true;
  }

  tour(direction) {
    const isAtStart = direction < 0 && this.choice === (this.frame.chosen ?? NaN);
    if (this.frame.phase !== "candidates" || isAtStart || (direction < 0 && this.choice === null)) return false;
    this.isToured = true;
    return this.moveChoice(direction, MOST_CANDIDATES_TOURED);
  }

  scroll(direction) {
    const { element } = this;
    const room = direction > 0 ? element.scrollHeight - element.clientHeight - element.scrollTop : element.scrollTop;
    if (room > UNNOTICED_PX) element.scrollBy(0, direction * 0.8 * element.clientHeight);
    return room > UNNOTICED_PX;
  }

  // A calculation that overflows is set a little smaller, or, where nodes are grown, takes the pseudocode's room.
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
    if (["", ...(this.listed ? [] : SHRUNK_SIZES)].some(fitsAt)) return;
    element.style.fontSize = "";
    const isTooLong = element.scrollHeight > element.clientHeight + UNNOTICED_PX;
    element.classList.toggle("tight", isTooLong && !!element.querySelector(".pseudocode ~ .previewed"));
    if (isTooWide()) element.style.fontSize = SHRUNK_SIZES.at(-1);
  }

  // On the same control if it is still there, so that the keyboard never starts again from the top of the page.
  refocus({ command, sends, choice }) {
    const same = this.root.querySelector(`[data-command="${command}"], [data-sends="${sends}"], [data-choice="${choice}"]`);
    (same?.checkVisibility() ? same : this.element).focus({ preventScroll: true });
  }

  paintChoice() {
    const { element, frame } = this;
    const rows = [...this.root.querySelectorAll("[data-choice]")];
    const chosen = `${this.choice ?? (this.listed ? frame.chosen : rows[0]?.dataset.choice)}`;
    for (const row of rows) row.ariaCurrent = `${row.classList.toggle("chosen", row.dataset.choice === chosen)}`;
    element.classList.toggle("picked", this.choice !== null);
    for (const section of element.querySelectorAll("[data-phases]")) {
      const owner = section.querySelector("[data-for]")?.dataset.for ?? chosen;
      section.hidden = owner !== chosen || !section.dataset.phases.split(" ").includes(frame.phase);
    }
  }
}
