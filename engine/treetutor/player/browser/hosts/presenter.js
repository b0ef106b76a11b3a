// Present, and where a clicker's press goes: to the player, then down the page, and then to Python.
// Streamlit replaces components with the page, so this lives on the window and marks its state on <html>.

const CHART_ANCHOR = "#tabs";
const OUTLINE = ".st-key-outline";
const SLIGHT_OVERFLOW_PX = 60;
const RETRY_MS = 60;
const PATIENCE_MS = 8000;
const DIRECTIONS = { next: 1, down: 1, back: -1, up: -1 };
const html = document.documentElement;
const onPage = (selector) => document.querySelector(selector);

class Presenter {
  constructor() {
    this.opensOnChart = location.hash === CHART_ANCHOR;
    listenForKeys(this);
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.present(false));
    document.addEventListener("pointerdown", () => this.mark("blank", false));
  }

  get isPresenting() {
    return html.hasAttribute("data-presenting");
  }

  get isLecture() {
    return this.data.link > 0 || !!onPage(OUTLINE);
  }

  get hasBar() {
    return this.data.link > 0 || this.data.has_scenes;
  }

  receive(bar, data, setTriggerValue) {
    const before = this.data;
    Object.assign(this, { bar, data, setTriggerValue });
    if (data.n_obeyed !== before?.n_obeyed) {
      this.sentAt = undefined;
      onPage('[data-testid="stMain"]').scrollTo(0, 0);
    }
    if (data.link !== before?.link || data.page !== before.page) {
      this.mark("chart", data.opens_on_chart || (!before && this.opensOnChart));
    }
    bar.onclick = ({ target }) => target.dataset.action && this.press(target.dataset.action);
    this.paint();
  }

  paint() {
    const { bar, data, isPresenting } = this;
    bar.hidden = !this.hasBar && !(isPresenting && !this.player);
    html.toggleAttribute("data-bar", !bar.hidden);
    html.toggleAttribute("data-lecture", data.link > 0);
    bar.classList.toggle("is-presenting", isPresenting);
    const title = bar.querySelector(".title");
    if (title.textContent !== data.title) title.textContent = data.title;
    for (const button of bar.querySelectorAll(".of-lecture")) button.hidden = !data.link;
    for (const button of bar.querySelectorAll(".of-scenes")) button.hidden = !data.has_scenes || !!this.player;
    const present = bar.querySelector('[data-action="present"]');
    Object.assign(present, { textContent: present.dataset[isPresenting ? "on" : "off"], hidden: !!this.player });
    this.player?.showMode(isPresenting, html.hasAttribute("data-chart"));
  }

  mark(name, isOn) {
    html.toggleAttribute(`data-${name}`, isOn);
    if (name === "chart") this.isPastLastStep = false;
    this.paint();
  }

  get player() {
    return this.host?.player;
  }

  attach(host) {
    this.host = host;
    this.paint();
  }

  detach(host) {
    if (this.host === host) this.attach(undefined);
  }

  present(isOn) {
    if (this.isPastLastStep) this.mark("chart", false);
    this.mark("presenting", isOn);
    this.mark("blank", false);
    onPage('[data-testid="stMain"]').scrollTo(0, 0);
    if (!isOn) return document.fullscreenElement && document.exitFullscreen();
    // Some clickers send Space or Enter, which would otherwise press Exit.
    document.activeElement.blur();
    // Where a browser refuses, the page still fills its window.
    html.requestFullscreen?.().catch(() => {});
  }

  start(link) {
    this.present(true);
    this.send(`open ${link}`);
  }

  send(order) {
    this.host?.rest();
    this.sentAt = performance.now();
    // Sent together with the player's report, it would rerun the player's fragment alone.
    setTimeout(() => this.setTriggerValue("order", order), RETRY_MS);
  }

  press(action) {
    clearTimeout(this.retrying);
    const { data } = this;
    const own = {
      present: () => this.present(!this.isPresenting),
      resume: () => (onPage(OUTLINE) ? this.start(data.link || 1) : this.present(true)),
      exit: () => this.present(false),
      leave: () => this.send("leave"),
      linkBack: () => data.link && this.send(`open ${data.link - 1}`),
      linkNext: () => data.link && this.send(`open ${data.link + 1}`),
      chart: () => this.mark("chart", !!this.player && !html.hasAttribute("data-chart")),
      blank: () => this.player?.sendFor("confirm") || this.mark("blank", true),
    };
    if (html.hasAttribute("data-blank")) this.mark("blank", false);
    else if (action in own) own[action]();
    else if (this.mustWait()) this.retrying = setTimeout(() => this.press(action), RETRY_MS);
    else return this.step(action);
    return true;
  }

  // The latest press waits for the page that it is meant for, or it would skip that page.
  mustWait() {
    if (performance.now() - this.sentAt < PATIENCE_MS) return true;
    if (!this.hasBar) return false;
    if (this.host?.isFor(this.data)) return false;
    const isRunning = !!onPage('[data-test-script-state="running"], [data-test-script-state="rerunRequested"]');
    return isRunning || !!onPage('[class*="st-key-player-"]');
  }

  step(action) {
    if (action === "confirm") return this.player?.sendFor("confirm") || this.step("next");
    const direction = DIRECTIONS[action];
    if (!(direction && this.isPastLastStep) && this.player?.press(action)) return true;
    if (!direction || !(this.hasBar || this.isPresenting)) return !!this.player?.hasSteps;
    const onlyScrolls = ["up", "down"].includes(action);
    if (((onlyScrolls || !this.data.is_same_view) && this.scroll(direction)) || onlyScrolls) return true;
    const isAboutChart = this.player && this.isPresenting && !this.data.link && (direction > 0 || this.isPastLastStep);
    if (isAboutChart) {
      // Outside a lecture, the chart is one more step after the last.
      this.mark("chart", direction > 0);
      this.isPastLastStep = direction > 0;
    } else if (this.hasBar) this.send(action);
    return true;
  }

  scroll(direction) {
    if (this.player && !html.hasAttribute("data-chart")) return false;
    const page = onPage('[data-testid="stMain"]');
    const room = direction > 0 ? page.scrollHeight - page.clientHeight - page.scrollTop : page.scrollTop;
    if (room > SLIGHT_OVERFLOW_PX) page.scrollBy(0, direction * 0.85 * page.clientHeight);
    return room > SLIGHT_OVERFLOW_PX;
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const isFirst = !window.presenter;
  window.presenter ??= new Presenter();
  window.presenter.receive(parentElement.querySelector(".bar"), data, setTriggerValue);
  if (isFirst) window.dispatchEvent(new Event("presenter"));
}
