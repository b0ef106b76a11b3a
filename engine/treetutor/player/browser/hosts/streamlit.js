// The player's host in the app: tells Python where it has come to rest, and gives the presenter its presses.

const REST_MS = 200;
const LOOK_AHEAD_STEPS = 8;
const STEPS_BETWEEN_ASKING = 4;
const hosts = new WeakMap();
// Components load in any order.
if (!window.presenter) await new Promise((resolve) => addEventListener("presenter", resolve, { once: true }));
const { presenter } = window;

class StreamlitHost {
  constructor(root) {
    this.player = new Player(root, this);
  }

  receive(data, setStateValue, setTriggerValue) {
    const { cue } = data;
    const isCued = cue.story !== this.data?.cue.story || cue.number !== this.data.cue.number;
    Object.assign(this, { data, setStateValue, setTriggerValue, askedAt: Infinity });
    this.player.root.classList.toggle("exports", data.exports);
    if (isCued) Object.assign(this, { resting: clearTimeout(this.resting), reported: { cue: cue.number, step: cue.step } });
    this.player.load({ ...data, story: cue.story }, isCued ? cue.step : undefined);
    presenter.attach(this);
  }

  isFor({ link }) {
    return this.data.span.link === link;
  }

  send(command) {
    // Or a command that changes the story would reopen it at the step reported before.
    if (this.resting) this.report();
    this.setTriggerValue("command", command);
  }

  addToLecture() {
    this.rest();
    this.setTriggerValue("lecture", true);
  }

  offer(what) {
    this.rest();
    this.setTriggerValue("offer", what);
  }

  press(action) {
    presenter.press(action);
  }

  onStep(direction) {
    const { frames, length } = this.data;
    const { step } = this.player;
    const ahead = Math.max(0, Math.min(step + direction * LOOK_AHEAD_STEPS, length - 1));
    presenter.isPastLastStep = false;
    // Someone holding a key down never rests, so ask for the next chunk before this one runs out.
    // The answer may be the same chunk again, which does not arrive.
    const isDue = Math.abs(step - this.askedAt) >= STEPS_BETWEEN_ASKING;
    if (isDue && step in frames && !(ahead in frames)) {
      this.askedAt = step;
      // Only the frames follow. Redrawing the charts beneath would hold up the steps.
      this.setStateValue("report", { ...this.reported, passing: step });
    }
    this.awaitRest();
    // On a slow computer, painting a step would pass for a rest, and the rerun would slow the next step.
    requestAnimationFrame(() => this.resting && this.awaitRest());
  }

  awaitRest() {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.report(), REST_MS);
  }

  onChoice() {
    this.report();
  }

  // Before another link opens, whose address a late report would write over.
  rest() {
    this.player.setPlaying(false);
    if (this.resting) this.report();
  }

  // Streamlit would add a history entry for each step. Finding the address already right, it adds none.
  writeAddress() {
    const [address, { step }] = [new URL(location), this.player];
    address.searchParams.set(this.data.name, step === this.data.length - 1 ? "last" : step + 1);
    history.replaceState(history.state, "", address);
  }

  report() {
    this.resting = clearTimeout(this.resting);
    this.writeAddress();
    this.reported = { cue: this.data.cue.number, step: this.player.step, choice: this.player.panel.choice };
    this.setStateValue("report", this.reported);
  }

  // A class's server is often plain http, where there is no navigator.clipboard.
  async copyLink() {
    this.writeAddress();
    const copy = (event) => {
      event.clipboardData.setData("text/plain", location.href);
      event.preventDefault();
    };
    document.addEventListener("copy", copy, { once: true });
    if (!document.execCommand("copy")) await navigator.clipboard.writeText(location.href);
  }

  close() {
    this.resting = clearTimeout(this.resting);
    this.player.close();
    presenter.detach(this);
  }
}

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".player");
  if (!hosts.has(root)) hosts.set(root, new StreamlitHost(root));
  hosts.get(root).receive(data, setStateValue, setTriggerValue);
  return () => {
    hosts.get(root)?.close();
    hosts.delete(root);
  };
}
