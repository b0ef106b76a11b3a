// The player's host in a saved page: follows the keys and the address. "#step=5&pane=tree" opens a step.

const ACTION_OF_KEY = { ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back", Home: "first", End: "last" };
const PANE_NAMED = { rows: "data", tree: "tree", calculation: "panel" };

// A large story is saved without some of its steps.
class SavedPlayer extends Player {
  advance(step) {
    const kept = Object.keys(this.data.frames).map(Number);
    super.advance((step > this.step ? kept.find((one) => one >= step) : kept.findLast((one) => one <= step)) ?? this.step);
  }
}

function playSaved(story, start) {
  for (const picture of story.pictures) picture.svg = story.drawings[picture.svg];
  const player = new SavedPlayer(document.querySelector(".player"));
  player.find('[data-action="present"]').hidden = !document.fullscreenEnabled;
  const followAddress = () => {
    const choices = new URLSearchParams(location.hash.slice(1));
    const step = choices.get("step") - 1;
    player.pane = PANE_NAMED[choices.get("pane")];
    player.load({ ...story, story: "saved" }, step in story.frames ? step : start);
  };
  followAddress();
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", (event) => {
    const action = ACTION_OF_KEY[event.key];
    const isTaken = event.defaultPrevented || event.target.matches('select, [role="slider"]');
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    player.press(action);
  });
}
