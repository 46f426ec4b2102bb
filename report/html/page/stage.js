// What one step looks like: the call, the rows that it touches, the pool, and the other rows.

const MOST_ROWS = 6;
const MOST_POOL_CELLS = 2048;

// How a call can go wrong without leaving a wrong cell.
const MISHAPS = {
  crash: "crashes",
  termination: "↻ never returns",
  stack: "unbalances the stack",
  "stray-write": "writes where it may not",
  "uninitialised-read": "reads what nothing wrote",
  register: "changes a register that it must keep",
  assertion: "breaks an assertion",
  cycles: "takes too long",
  interrupt: "is unsafe under an interrupt",
};

const chip = (words, tone, below) =>
  html("span", { class: classes("chip", tone) }, words, below && html("small", {}, below));
const chain = (...chips) =>
  html(
    "div",
    { class: "chips" },
    chips.filter(Boolean).map((each, at) => [at > 0 && html("i", {}, "→"), each]),
  );

function callCard(failure, view) {
  const { answer, misuse, interrupt } = failure.replay.picture ?? {};
  const call = () => chip(failure.replay.steps.at(-1).operation);
  const lanes = [];
  if (misuse)
    lanes.push(laneElement("expected", "due", chain(call(), chip("changes nothing", "due", misuse))));
  if (answer) {
    lanes.push(laneElement("expected", "due", chain(call(), chip(answer.expected, "due"))));
    lanes.push(laneElement("found", "wrong", chain(call(), chip(answer.found, "wrong", answer.remark))));
  }
  for (const { property, instruction, message } of failure.evidence.filter(
    (each) => each.property in MISHAPS,
  )) {
    const culprit =
      instruction && chip(instruction.text, null, instruction.label || address(instruction));
    const detail = { "stray-write": instruction?.writes, termination: "" }[property] ?? message;
    const outcome = interrupt
      ? chip("an interrupt", "wrong", interrupt.handler)
      : chip(MISHAPS[property], "wrong", detail);
    lanes.push(
      laneElement(
        "found",
        "wrong",
        chain(call(), ...(interrupt?.isAtEntry ? [outcome, culprit] : [culprit, outcome])),
      ),
    );
  }
  return lanes.length > 0 && card("the call", html("div", { class: "lanes" }, lanes));
}

// A cell for each slot, or for a large pool a bar.
function poolCard(view, capacity) {
  const { scene, caption } = view.last;
  const nodes = scene.nodes.slice(0, capacity);
  const live = nodes.filter((node) => node.live).length;
  const suspects = new Set(scene.rows.flatMap((row) => (row.badEnd ? row.end.target : row.unreached)));
  const cell = (node, slot) => {
    const isWrong = slot === view.wrongNode || suspects.has(slot);
    return html("b", {
      class: classes(node.live && "live", view.nodes.includes(slot) && "named", isWrong && "wrong"),
      title: node.label,
    });
  };
  const when = caption === "before" ? "before the step" : "after the step";
  return card(
    [
      "pool",
      html("span", {}, `${commas(live)} of ${commas(capacity)} live ${when}`),
      live === capacity && html("em", {}, "full"),
    ],
    capacity <= MOST_POOL_CELLS
      ? html("div", { class: classes("pool", capacity > 256 && "dense") }, nodes.map(cell))
      : html("progress", { max: capacity, value: live }),
  );
}

// A row with nothing wrong in it needs no lane for what was expected, and one that did not change needs one alone.
function lanesFor(view, index) {
  if (view.wrongRows.includes(index) || !view.lanes.some((lane) => lane.tone === "wrong")) return view.lanes;
  const [first, last] = [view.lanes[0], { ...view.last, caption: "after", isSound: true }];
  // Without links to read, the nodes are the model's.
  if (last.scene.rows[index].isModel)
    return [!first.tone && first, { ...last, caption: "expected" }].filter(Boolean);
  if (first.tone) return [last];
  const [before, after] = [first, last].map((lane) => lane.scene.rows[index]);
  const isSame =
    before === after && before.nodes.every((slot) => first.scene.nodes[slot] === last.scene.nodes[slot]);
  return isSame ? [{ ...last, caption: "unchanged" }] : [first, last];
}

const rowCard = (view, index) =>
  card(view.lanes[0].scene.rows[index].title, rowElement(view, lanesFor(view, index), index));

function otherRows(view, rest) {
  const { last } = view;
  const element = html("div");
  const more = html("button", { click: () => add() });
  const add = () => {
    for (const index of rest.splice(0, MOST_ROWS)) {
      element.append(rowElement(view, [{ scene: last.scene, caption: last.scene.rows[index].title }], index));
    }
    more.textContent = `Show more (${commas(rest.length)} left)`;
    more.hidden = rest.length === 0;
  };
  add();
  return card(view.rows.length > 0 ? "the rest" : "the structure", element, more);
}

function stageOf(view, capacity, failure) {
  const call = failure && callCard(failure, view);
  const details = failure && detailsOf(failure);
  if (view.lanes.length === 0) return [call, details];
  const shown = view.rows.slice(0, MOST_ROWS);
  const { rows } = view.last.scene;
  const isWorthDrawing = (row) =>
    row.kind === "free"
      ? row.form !== "set"
      : row.kind !== "reserved" && (row.nodes.length > 0 || (row === rows[0] && shown.length === 0));
  const rest = [...rows.keys()].filter((index) => !shown.includes(index) && isWorthDrawing(rows[index]));
  return [
    call,
    shown.map((index) => rowCard(view, index)),
    poolCard(view, capacity),
    details,
    rest.length > 0 && otherRows(view, rest),
  ];
}
