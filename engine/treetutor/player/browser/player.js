// Steps through the frames that Python sent, and tells Python where it has come to rest.

const REST_MS = 150;
const LOOK_AHEAD_STEPS = 12;
const players = new WeakMap();
// Components load in any order.
if (!window.presenter) await new Promise((resolve) => addEventListener("presenter", resolve, { once: true }));
const { presenter } = window;

class Player {
  constructor(root) {
    const find = (selector) => root.querySelector(selector);
    const goTo = (step) => this.goTo(step);
    Object.assign(this, { root, find, step: 0 });
    const send = (this.send = (command) => this.setTriggerValue("command", command));
    this.stage = new Stage(root, goTo, send);
    this.panel = new Panel(root, goTo, () => this.report(), send);
    this.actions = {
      first: () => goTo(0),
      back: () => presenter.press("back"),
      next: () => presenter.press("next"),
      last: () => goTo(this.data.length - 1),
      play: () => this.setPlaying(!this.ticker),
      fit: () => this.stage.fit(),
      zoomIn: () => this.stage.zoom(1.3),
      zoomOut: () => this.stage.zoom(1 / 1.3),
      chart: () => presenter.press("chart"),
      present: () => presenter.press("present"),
      savePng: () => savePng(standaloneSvg(this.stage, this.data.legend)),
      saveSvg: () => saveSvg(standaloneSvg(this.stage, this.data.legend)),
    };
    root.onclick = (event) => {
      if (!event.target.closest("summary")) find(".save").open = false;
      this.actions[event.target.closest("[data-action]")?.dataset.action]?.();
    };
    // A field's text goes with the button, since the news of its change may not have arrived yet.
    find(".actions").onclick = ({ target: { dataset } }) => {
      const field = find(`[data-sends="${dataset.with}"]`);
      if (dataset.command) send(field ? `${dataset.command} ${field.value}` : dataset.command);
    };
    find(".save").onkeydown = ({ key, currentTarget: menu }) => {
      if (key !== "Escape") return;
      menu.open = false;
      find(".save summary").focus();
    };
    find(".scrubber").oninput = (event) => goTo(event.target.valueAsNumber);
    find(".speed").onchange = (event) => {
      event.target.blur();
      this.setPlaying(!!this.ticker);
    };
    this.resizing = new ResizeObserver(() => {
      this.stage.aim(true);
      this.panel.fit();
    });
    this.resizing.observe(this.stage.svg);
  }

  receive(data, setStateValue, setTriggerValue) {
    const { cue } = data;
    const isNewStory = cue.story !== this.data?.cue.story;
    const isCued = isNewStory || cue.number !== this.data.cue.number;
    if (isNewStory) {
      this.stage.forget();
      this.panel.choice = null;
      this.find(".legend").innerHTML = data.legend.html;
      this.find(".scrubber").max = data.length - 1;
    }
    Object.assign(this, { data, setStateValue, setTriggerValue, hasAskedAhead: false });
    if (isCued) {
      this.step = cue.step;
      this.setPlaying(false);
      this.resting = clearTimeout(this.resting);
    }
    // A chunk that arrives for the step already shown must not take the camera from the user.
    this.paint(isCued || this.root.classList.contains("waiting"));
    presenter.attach(this);
  }

  get hasSteps() {
    return !this.buttons;
  }

  isFor({ link }) {
    return this.data.span.link === link;
  }

  showMode(isPresenting, showsChart) {
    this.root.classList.toggle("presenting", isPresenting);
    this.root.classList.toggle("charted", showsChart);
    this.find('[data-action="present"]').classList.toggle("is-on", isPresenting);
    this.find('[data-action="chart"]').classList.toggle("is-on", showsChart);
  }

  // Says whether there was anything to do. In Present, all of a step is gone through before the next.
  press(action, direction) {
    const { step, data, panel } = this;
    const showsWorking = presenter.isPresenting && step in data.frames && !this.root.classList.contains("charted");
    if (!this.hasSteps) return this.sendFor(action);
    if (["up", "down"].includes(action)) return showsWorking && (panel.moveChoice(direction) || panel.scroll(direction));
    if (!direction) {
      this.actions[action]();
      return true;
    }
    if (showsWorking && (panel.scroll(direction) || panel.tour(direction))) return true;
    const ends = direction > 0 ? [data.span.last, data.length - 1] : [data.span.first, 0];
    if (!ends.includes(step)) this.goTo(step + direction);
    return !ends.includes(step);
  }

  confirm() {
    return this.sendFor("confirm");
  }

  sendFor(action) {
    const command = this.data.frames[this.step]?.keys[action];
    if (command) this.send(command);
    return !!command;
  }

  // Before another link opens, whose address a late report would write over.
  rest() {
    this.setPlaying(false);
    if (this.resting) this.report();
  }

  goTo(step) {
    this.setPlaying(false);
    this.advance(step);
  }

  advance(step) {
    step = Math.max(0, Math.min(step, this.data.length - 1));
    if (step === this.step) return;
    const ahead = step + Math.sign(step - this.step) * LOOK_AHEAD_STEPS;
    this.step = step;
    presenter.isPastLastStep = false;
    this.paint(true);
    // Someone holding a key down never rests, so ask for the next chunk before this one runs out.
    const runsOut = step in this.data.frames && ahead >= 0 && ahead < this.data.length && !(ahead in this.data.frames);
    if (runsOut && !this.hasAskedAhead) {
      this.hasAskedAhead = true;
      this.report();
    }
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.report(), REST_MS);
  }

  // Streamlit would add a history entry for each step. Finding the address already right, it adds none.
  writeAddress() {
    const address = new URL(location);
    address.searchParams.set(this.data.name, this.step === this.data.length - 1 ? "last" : this.step + 1);
    history.replaceState(history.state, "", address);
  }

  report() {
    this.resting = clearTimeout(this.resting);
    this.writeAddress();
    this.setStateValue("report", { cue: this.data.cue.number, step: this.step, choice: this.panel.choice });
  }

  setPlaying(isPlaying) {
    clearInterval(this.ticker);
    if (isPlaying && this.step === this.data.length - 1) this.advance(0);
    const tick = () => {
      if (this.step in this.data.frames) this.advance(this.step + 1);
      if (this.step === this.data.length - 1) this.setPlaying(false);
    };
    const starts = isPlaying && !this.ticker;
    this.ticker = isPlaying ? setInterval(tick, Number(this.find(".speed").value)) : undefined;
    this.find('[data-action="play"]').classList.toggle("is-on", isPlaying);
    if (starts && this.step > 0) tick();
  }

  paint(hasMoved) {
    const { data, step, find } = this;
    const frame = data.frames[step];
    const picture = data.pictures.find(({ steps }) => steps[0] <= step && step < steps[1]);
    this.root.classList.toggle("waiting", !frame);
    this.root.dataset.at = step;
    find(".scrubber").value = step;
    const [isFirst, isLast] = [step === 0, step === data.length - 1];
    const isIdle = { first: isFirst, back: isFirst && !data.span.link, next: isLast && !data.span.link, last: isLast };
    for (const name in isIdle) find(`[data-action="${name}"]`).ariaDisabled = `${isIdle[name]}`;
    if (frame) this.root.classList.toggle("no-panel", !data.panels[frame.panel]);
    if (frame) find(".status").innerHTML = frame.status;
    if (frame) this.root.classList.toggle("has-status", !!frame.status);
    if (frame) this.showButtons(frame.actions);
    if (frame && frame.rows !== this.rows) Object.assign(find(".rows"), { innerHTML: (this.rows = frame.rows), hidden: !frame.rows });
    if (frame) this.root.classList.toggle("has-rows", !!frame.rows);
    if (picture && (hasMoved || picture.svg !== this.stage.picture?.svg)) this.stage.show(picture, step, frame);
    if (!frame) return;
    if (this.caption !== frame.caption) find(".caption").innerHTML = this.caption = frame.caption;
    find(".counter").textContent = find(".scrubber").ariaValueText = frame.counter;
    this.panel.show(data.panels[frame.panel], step, frame);
  }

  showButtons(buttons) {
    if (buttons === this.buttons) return;
    const place = this.find(".actions");
    const focused = place.querySelector(":focus");
    place.innerHTML = this.buttons = buttons;
    this.root.classList.toggle("has-actions", !!buttons);
    if (focused) (place.querySelector(`[data-command="${focused.dataset.command}"]:enabled`) ?? place.querySelector(":enabled"))?.focus();
  }

  close() {
    this.setPlaying(false);
    clearTimeout(this.resting);
    presenter.detach(this);
    this.resizing.disconnect();
  }
}

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".player");
  if (!players.has(root)) players.set(root, new Player(root));
  players.get(root).receive(data, setStateValue, setTriggerValue);
  return () => {
    players.get(root)?.close();
    players.delete(root);
  };
}
