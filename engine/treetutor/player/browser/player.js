// Steps through the frames that Python sent. It needs no server: whatever does goes through its host.

const DIRECTION_OF = { next: 1, down: 1, back: -1, up: -1 };
const [NARROW_PX, MEDIUM_PX] = [640, 880];

// A host may have any of these:
//   onStep(direction), onChoice()  the visitor has moved, or clicked a row, and may need another chunk
//   send(command)                  without it, the buttons that send commands are hidden
//   press(action)                  to take Next, Back, Chart and Present before the player does
//   copyLink()                     returns a promise
//   addToLecture()                 appends this step to the visitor's lecture
//   offer(what)                    offers the "work" file, the player as a "page", or the model's "export"
class Player {
  constructor(root, host = {}) {
    const find = (selector) => root.querySelector(selector);
    const goTo = (step) => this.goTo(step);
    const send = (command) => host.send?.(command);
    Object.assign(this, { root, host, find, send, step: 0, shown: new Map() });
    root.classList.toggle("offline", !host.send);
    this.stage = new Stage(root, goTo, send);
    this.dataPane = new DataPane(root, this.stage, (position) => this.moveCut(position));
    this.panel = new Panel(root, goTo, () => this.lookAtChoice(), send);
    const press = (action) => (host.press ? host.press(action) : this.press(action));
    this.actions = {
      first: () => goTo(0),
      back: () => press("back"),
      next: () => press("next"),
      last: () => goTo(this.data.length - 1),
      play: () => this.setPlaying(!this.ticker),
      fit: () => this.stage.fit(),
      zoomIn: () => this.stage.zoom(1.3),
      zoomOut: () => this.stage.zoom(1 / 1.3),
      chart: () => host.press?.("chart"),
      present: () => (host.press ? host.press("present") : document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
      copyLink: () => host.copyLink().then(() => find('[data-action="copyLink"]').classList.add("is-on")),
      addToLecture: () => host.addToLecture(),
      saveWork: () => host.offer("work"),
      savePage: () => host.offer("page"),
      export: () => host.offer("export"),
      savePng: () => savePng(standaloneSvg(this.stage, this.data.legend, find(".panes > .data"))),
      saveSvg: () => saveSvg(standaloneSvg(this.stage, this.data.legend, find(".panes > .data"))),
    };
    root.onfullscreenchange = () => this.showMode(root.matches(":fullscreen"), false);
    root.onclick = ({ target }) => {
      const { action, pane } = target.closest("[data-action], [data-pane]")?.dataset ?? {};
      if (!target.closest("summary") && action !== "copyLink") find(".share").open = false;
      if (pane) this.showPane((this.pane = pane));
      this.actions[action]?.();
    };
    // A field's text goes with the button, since the news of its change may not have arrived yet.
    find(".actions").onclick = ({ target: { dataset } }) => {
      const field = find(`[data-sends="${dataset.with}"]`);
      if (dataset.command) send(field ? `${dataset.command} ${field.value}` : dataset.command);
    };
    find(".share").ontoggle = () => find('[data-action="copyLink"]').classList.remove("is-on");
    find(".share").onkeydown = ({ key, currentTarget: menu }) => {
      if (key !== "Escape") return;
      menu.open = false;
      find(".share summary").focus();
    };
    find(".scrubber").oninput = (event) => goTo(event.target.valueAsNumber);
    find(".speed").onchange = (event) => {
      event.target.blur();
      this.setPlaying(!!this.ticker);
    };
    this.resizing = new ResizeObserver(() => this.resize());
    for (const part of [this.stage.svg, this.dataPane.element]) this.resizing.observe(part);
    this.chooseLayout();
  }

  // Takes a chunk, with the story's `length` and its `story` key. Given a `step`, it goes there.
  load(data, step) {
    if (data.story !== this.data?.story) {
      this.stage.forget();
      this.panel.choice = null;
      this.find(".scrubber").max = data.length - 1;
    }
    this.data = data;
    this.fill(".legend", data.legend.html);
    this.fill(".goal", data.goal);
    if (step !== undefined) {
      Object.assign(this, { step, position: undefined });
      this.setPlaying(false);
    }
    // A chunk that arrives for the step already shown must not take the view from the visitor.
    this.paint(step !== undefined || this.step !== this.paintedStep);
  }

  get frame() {
    return this.data.frames[this.step];
  }

  get hasSteps() {
    return !this.shown.get(".actions");
  }

  get isPresenting() {
    return this.root.classList.contains("presenting");
  }

  showMode(isPresenting, showsChart) {
    this.root.classList.toggle("presenting", isPresenting);
    this.root.classList.toggle("charted", showsChart);
    this.find('[data-action="present"]').classList.toggle("is-on", isPresenting);
    this.find('[data-action="chart"]').classList.toggle("is-on", showsChart);
  }

  // Says whether there was anything to do. In Present, all of a step is gone through before the next.
  press(action) {
    const { step, data, panel } = this;
    const direction = DIRECTION_OF[action];
    const showsWorking = this.isPresenting && !!this.frame && !this.root.classList.contains("charted");
    if (!this.hasSteps) return this.sendFor(action);
    if (["up", "down"].includes(action)) return showsWorking && (panel.moveChoice(direction) || panel.scroll(direction));
    if (!direction) {
      this.actions[action]();
      return true;
    }
    if (showsWorking && (panel.scroll(direction) || panel.tour(direction))) return true;
    const ends = direction > 0 ? [data.span?.last, data.length - 1] : [data.span?.first, 0];
    if (!ends.includes(step)) this.goTo(step + direction);
    return !ends.includes(step);
  }

  sendFor(action) {
    const command = this.frame?.keys[action];
    if (command) this.send(command);
    return !!command;
  }

  goTo(step) {
    this.setPlaying(false);
    this.advance(step);
  }

  advance(step) {
    step = Math.max(0, Math.min(step, this.data.length - 1));
    const distance = step - this.step;
    if (!distance) return;
    Object.assign(this, { step, position: undefined });
    this.paint(true);
    if (distance === 1 && this.frame?.travellers) travel(this.stage, this.frame.focus, this.frame.travellers);
    this.host.onStep?.(Math.sign(distance));
  }

  setPlaying(isPlaying) {
    clearInterval(this.ticker);
    if (isPlaying && this.step === this.data.length - 1) this.advance(0);
    const tick = () => {
      if (this.frame) this.advance(this.step + 1);
      if (this.step === this.data.length - 1) this.setPlaying(false);
    };
    const starts = isPlaying && !this.ticker;
    this.ticker = isPlaying ? setInterval(tick, Number(this.find(".speed").value)) : undefined;
    this.find('[data-action="play"]').classList.toggle("is-on", isPlaying);
    if (isPlaying) this.root.classList.add("has-played");
    if (starts && this.step > 0) tick();
  }

  fill(selector, html) {
    if (html === this.shown.get(selector)) return;
    this.shown.set(selector, html);
    this.find(selector).innerHTML = html;
  }

  paint(hasMoved) {
    const { data, step, frame, find, root, stage } = this;
    const picture = data.pictures.find(({ steps }) => steps[0] <= step && step < steps[1]);
    root.classList.toggle("waiting", !frame);
    root.dataset.at = find(".scrubber").value = step;
    const [isFirst, isLast, isLecture] = [step === 0, step === data.length - 1, data.span?.link > 0];
    const isIdle = { first: isFirst, back: isFirst && !isLecture, next: isLast && !isLecture, last: isLast };
    for (const name in isIdle) find(`[data-action="${name}"]`).ariaDisabled = `${isIdle[name]}`;
    this.paintedStep = frame && step;
    // Every pane gets its contents before the tree is measured, so that the page is laid out once.
    if (frame) this.paintFrame();
    const children = frame && this.paintPanes();
    if (picture && (hasMoved || picture.svg !== stage.picture?.svg)) {
      stage.overlay.replaceChildren();
      stage.show(picture, step, frame);
      this.children = "";
    }
    if (!frame) return;
    this.tryOut(children);
    this.panel.settle();
    this.fitCaption();
  }

  fitCaption() {
    if (!this.root.classList.contains("narrow")) return;
    const caption = this.find(".caption");
    caption.classList.remove("long");
    caption.classList.toggle("long", caption.scrollHeight > caption.clientHeight + UNNOTICED_PX);
  }

  paintFrame() {
    const { data, step, frame, find, root } = this;
    const panel = data.panels[frame.panel];
    const hasData = !!data.views[frame.data].html || frame.chosen !== null;
    const parts = { "no-panel": !panel, "has-data": hasData, "has-status": frame.status, "has-actions": frame.actions };
    for (const name in parts) root.classList.toggle(name, !!parts[name]);
    this.showPane(this.pane ?? frame.main_pane);
    this.fill(".hint", frame.hint);
    this.fill(".status", frame.status);
    const focused = find(".actions :focus");
    this.fill(".actions", frame.actions);
    if (focused && !focused.isConnected) (find(`.actions [data-command="${focused.dataset.command}"]:enabled`) ?? find(".actions :enabled"))?.focus();
    find(".counter").textContent = find(".scrubber").ariaValueText = frame.counter;
    this.panel.show(panel, data.panels[frame.beneath], step, frame);
    // With no host to ask, only the candidates that came with the frame can be looked at.
    for (const row of this.host.onChoice ? [] : root.querySelectorAll(".beneath [data-choice]")) {
      if (!(row.dataset.choice in data.previews[frame.previews])) for (const name of ["data-choice", "tabindex"]) row.removeAttribute(name);
    }
  }

  // Paints what follows the candidate that is looked at, and its cut. Returns its dashed children.
  paintPanes() {
    const { data, frame, panel } = this;
    const previews = data.previews[frame.previews];
    const preview = previews[panel.choice] ?? previews[frame.chosen];
    const isPicked = panel.choice in previews;
    this.root.classList.toggle("waiting", !!panel.listed && panel.choice !== null && !isPicked);
    const position = this.position ?? preview?.best;
    const isMoved = position !== preview?.best;
    this.isAtBest = this.dataPane.element.classList.toggle("at-best", frame.phase === "winner" && preview === previews[frame.chosen] && !isMoved);
    const filled = (html) => html.replace(/<\$(\d+)>/g, (_, slot) => preview.slots[slot].split("|")[position]);
    this.fill(".caption", isMoved ? filled(preview.moved_caption) : isPicked ? preview.caption : frame.caption);
    panel.showPreviewed(preview ? filled(isMoved ? preview.moved_working : preview.working) : "");
    // Once the rows have travelled, the real children stay until the visitor picks a candidate.
    const isTried = preview && (isPicked || !frame.travellers);
    const view = data.views[isTried ? preview.data : frame.data];
    this.dataPane.show({ html: filled(view.html), partition: data.panels[view.partition], rows: data.rows[view.rows] }, this.step, position);
    return isTried ? filled(preview.children) : "";
  }

  tryOut(children) {
    if (children !== this.children) this.stage.tryOut((this.children = children));
    // A class on the player would restyle every node of the tree.
    for (const trial of this.stage.tree.trials) trial.mark("at-best", this.isAtBest);
  }

  lookAtChoice() {
    this.position = undefined;
    this.stage.overlay.replaceChildren();
    if (this.frame) this.tryOut(this.paintPanes());
    this.fitCaption();
    this.host.onChoice?.();
  }

  moveCut(position) {
    if (position === this.dataPane.position || !this.frame) return;
    this.position = position;
    this.setPlaying(false);
    this.tryOut(this.paintPanes());
  }

  showPane(pane) {
    this.root.dataset.shows = pane;
    const lit = pane === (this.root.classList.contains("medium") ? "tree" : "panel") ? { tree: "data", panel: "tree" }[pane] : pane;
    for (const button of this.root.querySelectorAll("[data-pane]")) button.ariaCurrent = `${button.dataset.pane === lit}`;
  }

  chooseLayout() {
    const width = this.root.offsetWidth || innerWidth;
    this.root.classList.toggle("narrow", width < NARROW_PX);
    this.root.classList.toggle("medium", width >= NARROW_PX && width < MEDIUM_PX);
  }

  resize() {
    this.chooseLayout();
    this.showPane(this.root.dataset.shows ?? "tree");
    this.stage.aim(true);
    this.dataPane.resize();
    this.panel.fit();
    this.fitCaption();
  }

  close() {
    this.setPlaying(false);
    this.resizing.disconnect();
  }
}
