
// Keeps the player on the scene of the part that is being read.

// How far down the text that is in sight a part must come to be the one being read.
const READING_LINE = 0.45;
const STEPS_AHEAD = 4;
const PANES = { rows: "data", tree: "tree", calculation: "panel" };
const ARROWS = { ArrowRight: "next", ArrowLeft: "back" };
const followers = new WeakMap();

class Follower {
  constructor(root) {
    Object.assign(this, { root, player: new LessonPlayer(root, this), listening: new AbortController(), marks: new CSSStyleSheet() });
    document.adoptedStyleSheets.push(this.marks);
    const options = { signal: this.listening.signal, capture: true };
    for (const name of ["scroll", "resize"]) addEventListener(name, () => this.follow(), options);
    // The text is laid out piece by piece as it arrives, without any scrolling.
    this.resizing = new ResizeObserver(() => {
      this.follow();
      this.revealFeedback();
    });
    this.resizing.observe(document.querySelector(".st-key-lesson-text"));
    addEventListener("lesson-story", () => this.show(), options);
    addEventListener("click", (event) => this.onClick(event), options);
    addEventListener("pointerup", ({ target }) => (this.answered = target.closest('[data-testid="stRadio"]')?.closest('[data-testid="stVerticalBlock"]')), options);
    addEventListener("keydown", (event) => this.onKey(event), options);
  }

  open(lesson) {
    if (lesson !== this.lesson) Object.assign(this, { lesson, part: undefined });
    this.follow();
  }

  get parts() {
    return [...document.querySelectorAll('[class*="st-key-lesson-part-"]')];
  }

  get readingLine() {
    const [player, text] = [this.root, this.parts[0]].map((one) => one?.getBoundingClientRect());
    const top = text?.right > player.left && text.left < player.right ? player.bottom : 0;
    return top + READING_LINE * (innerHeight - top);
  }

  follow() {
    const line = this.readingLine;
    const part = Math.max(0, this.parts.findLastIndex((one) => one.getBoundingClientRect().top <= line));
    if (part === this.part) return;
    Object.assign(this, { part, isCued: false });
    this.marks.replaceSync(`.st-key-lesson-part-${part} { --reading: 1; }`);
    this.show();
  }

  // Shows the part's scene once. After that the step is the reader's, and only new frames are taken.
  show() {
    const { player, part } = this;
    const story = [...(window.lessonStories?.values() ?? [])].find(({ data }) => data.lesson === this.lesson && part in data.cues);
    this.root.classList.toggle("loading", !story);
    if (!story || (this.isCued && story.data === player.data)) return;
    this.story = story;
    if (this.isCued) return player.load(story.data);
    this.isCued = true;
    const [step, pane] = story.data.cues[part];
    player.pane = PANES[pane];
    player.panel.choice = null;
    // Only a press of Next makes the rows travel.
    if (story.data === player.data && step === player.step + 1) player.goTo(step);
    else player.load(story.data, step);
  }

  onStep(direction) {
    const { frames, length } = this.player.data;
    const { step } = this.player;
    const ahead = Math.max(0, Math.min(step + direction * STEPS_AHEAD, length - 1));
    if (this.isCued && !(step in frames && ahead in frames)) this.onChoice();
  }

  onChoice() {
    this.story.ask({ step: this.player.step, choice: this.player.panel.choice });
  }

  // It arrives beneath the options, which on a phone is often beneath the screen.
  revealFeedback() {
    const feedback = this.answered?.querySelector('[data-testid="stAlert"]');
    if (!feedback) return;
    this.answered = null;
    feedback.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  // A click on another part's text brings it to the reading line.
  onClick({ target }) {
    const part = this.parts.find((one) => one.contains(target));
    if (!part || part === this.parts[this.part] || target.closest("a") || !getSelection().isCollapsed) return;
    const distance = part.getBoundingClientRect().top - this.readingLine + 40;
    document.querySelector('[data-testid="stMain"]').scrollBy(0, distance);
  }

  // The keys that scroll are left to the text.
  onKey(event) {
    const action = ARROWS[event.key];
    const isTaken = event.composedPath()[0].matches?.('input, select, textarea, [role="slider"]');
    if (!action || isTaken || !this.player.data || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    this.player.press(action);
    event.preventDefault();
  }

  close() {
    this.listening.abort();
    this.resizing.disconnect();
    this.player.close();
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== this.marks);
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".player");
  if (!followers.has(root)) followers.set(root, new Follower(root));
  followers.get(root).open(data);
  return () => {
    followers.get(root)?.close();
    followers.delete(root);
  };
}
