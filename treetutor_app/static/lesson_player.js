// The player as a lesson shows it: some steps have no tree, and a phone has one pane at a time.

class LessonPlayer extends Player {
  paint(hasMoved) {
    const picture = this.data.pictures.find(({ steps }) => steps[0] <= this.step && this.step < steps[1]);
    if (this.frame) this.root.classList.toggle("no-tree", !picture);
    this.root.classList.toggle("one-step", this.data.length === 1);
    super.paint(hasMoved);
  }

  // Above the text on a phone there is no room beneath the picture, so the calculation is a third pane.
  showPane(pane) {
    if (pane === "panel" && this.root.matches(".no-panel")) pane = "tree";
    super.showPane(pane);
    if (!this.root.matches(".narrow")) return;
    for (const button of this.root.querySelectorAll("[data-pane]")) button.ariaCurrent = `${button.dataset.pane === pane}`;
  }
}
