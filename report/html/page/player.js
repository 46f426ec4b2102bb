// Steps through a replay by slider, buttons, list and keyboard.

const RUN_END = 2;
const STEPS_AROUND = 10;

// The steps to list: those near `at` and the two ends, less the middle of each long run of one operation.
function listedSteps(steps, at) {
  const isInsideRun = (index) =>
    index >= RUN_END &&
    index + RUN_END < steps.length &&
    steps
      .slice(index - RUN_END, index + RUN_END + 1)
      .every((step) => step.operation === steps[index].operation);
  const unfolded = [...steps.keys()].filter((index) => Math.abs(index - at) <= 1 || !isInsideRun(index));
  const here = unfolded.indexOf(at);
  const near = unfolded.filter(
    (_, place) => Math.abs(place - here) <= STEPS_AROUND || place === 0 || place === unfolded.length - 1,
  );
  return near.flatMap((index, place) => (index - near[place - 1] === 2 ? [index - 1, index] : index));
}

function remarkOn(frame, scene) {
  if (frame.skipped) return `skipped: ${frame.skipped}`;
  const node = frame.node !== undefined && `node ${scene.nodes[frame.node].label}`;
  return [node, frame.refused && "changes nothing", frame.cycles && counted(frame.cycles, "cycle")]
    .filter(Boolean)
    .join(", ");
}

class Player {
  // `failure` is absent for a trace that held.
  constructor(replay, capacity, failure) {
    Object.assign(this, { replay, capacity, failure, last: replay.steps.length - 1 });
    this.scenes = replay.hasNodes ? scenesOf(replay) : [];
    this.slider = html("input", {
      type: "range",
      max: this.last,
      "aria-label": "Step",
      input: () => this.show(+this.slider.value),
    });
    this.position = html("output");
    this.list = html("ol", { class: "steps" });
    this.stage = html("div", { class: "stage" });
    const button = (words, label, by) =>
      html("button", { "aria-label": label, click: () => this.show(this.at + by) }, words);
    const controls = html(
      "div",
      { class: "controls" },
      button("←", "Previous step", -1),
      this.slider,
      button("→", "Next step", 1),
    );
    const hint = html(
      "p",
      { class: "aside" },
      "Keys: ← →, and in this panel Home and End.",
      replay.first > 0 && ` The steps before ${commas(replay.first)} are not drawn.`,
    );
    this.line = html("code", { class: "line" });
    this.panel = html(
      "div",
      { class: "panel", tabindex: -1 },
      card(["steps", this.position], controls, this.line),
      html("section", { class: "card" }, this.list, hint),
    );
    this.element = html("div", { class: "player" }, this.panel, this.stage);
    this.show(this.last);
  }

  // Outside the panel, a key is left to the browser wherever it would scroll or move a selection.
  isStepKey({ key, target, altKey, ctrlKey, metaKey, shiftKey }) {
    if (altKey || ctrlKey || metaKey || shiftKey) return false;
    if (target instanceof Node && this.panel.contains(target)) return true;
    const scrollsSideways = target.scrollWidth > target.clientWidth || visualViewport.scale > 1;
    return key.startsWith("Arrow") && !scrollsSideways && getSelection().isCollapsed;
  }

  press(event) {
    const to = { ArrowLeft: this.at - 1, ArrowRight: this.at + 1, Home: 0, End: this.last }[event.key];
    if (to === undefined || !this.isStepKey(event)) return;
    event.preventDefault();
    this.show(to);
  }

  stepItem(index, place, listed) {
    const frame = this.replay.frames[index];
    const fails = this.failure && index === this.last;
    const folded = index - listed[place - 1] - 1;
    // Dragging across a line selects its text, which drawing the list anew would undo.
    const isSelecting = () => !getSelection().isCollapsed && this.list.contains(getSelection().anchorNode);
    const item = (name, to, ...children) =>
      html("li", { class: name, click: () => isSelecting() || this.show(to) }, children);
    return [
      folded > 0 && item("folded", index - Math.ceil(folded / 2), `${commas(folded)} more steps`),
      item(
        classes(index === this.at && "current", fails && "fails"),
        index,
        html("span", {}, commas(this.replay.first + index)),
        html("code", {}, this.replay.steps[index].line),
        html(
          "small",
          {},
          fails ? this.failure.properties.join(", ") : frame && remarkOn(frame, this.scenes[index]),
        ),
      ),
    ];
  }

  stageContent() {
    const { replay, at, failure, capacity } = this;
    if (at < this.scenes.length) return stageOf(viewOfStep(replay, this.scenes, at), capacity);
    if (at < replay.frames.length) return drawingCards(replay.frames[at].drawing);
    const missing = html("p", { class: "notice" }, "The structure could not be drawn at this step.");
    if (!failure || at !== this.last) return missing;
    if (!replay.hasNodes)
      return [callCard(failure), replay.picture ? drawingCards(replay.picture) : missing, detailsOf(failure)];
    const view = replay.picture ? viewOfPicture(replay.picture, this.scenes[at - 1]) : { lanes: [] };
    return [view.lanes.length === 0 && missing, stageOf(view, capacity, failure)];
  }

  show(at) {
    this.at = Math.max(0, Math.min(this.last, at));
    this.slider.value = this.at;
    this.position.textContent = `step ${commas(this.replay.first + this.at)} of ${commas(this.replay.first + this.last)}`;
    this.line.textContent = this.replay.steps[this.at].line;
    this.list.replaceChildren();
    filled(
      this.list,
      {},
      listedSteps(this.replay.steps, this.at).map((...each) => this.stepItem(...each)),
    );
    this.stage.replaceChildren();
    filled(this.stage, {}, [this.stageContent()]);
    aimAtMarks(this.stage);
  }
}
