// Turns a replay's differences back into scenes, and says what there is to show of each step.

const cellKey = (field, index) => `${field}:${index}`;
const cellOf = ([field, index, text, target]) => ({ field, key: cellKey(field, index), text, target });
const NO_SCENE = { nodes: [], rows: [] };

function changed(scene, change) {
  const nodes = scene.nodes.slice();
  const rows = scene.rows.slice();
  for (const [slot, label, live, fields] of change.nodes)
    nodes[slot] = { label, live, fields: fields.map(cellOf) };
  for (const [index, row] of change.rows) {
    const old = rows[index]?.nodes ?? [];
    rows[index] = {
      ...row,
      roots: row.roots.map(cellOf),
      end: row.end && cellOf(row.end),
      nodes: old.slice(0, row.front).concat(row.between, old.slice(old.length - row.back)),
    };
  }
  return { nodes, rows };
}

function scenesOf(replay) {
  let scene = NO_SCENE;
  return replay.frames.map((frame) => (scene = changed(scene, frame.change)));
}

// The keys of the cells that hold something new.
function newCells(before, change) {
  const keys = new Set();
  const compare = (old, cells) => {
    for (const cell of cells.map(cellOf)) {
      if (old.find((each) => each.key === cell.key)?.text !== cell.text) keys.add(cell.key);
    }
  };
  for (const [slot, , , fields] of change.nodes) compare(before.nodes[slot].fields, fields);
  for (const [index, row] of change.rows) compare(before.rows[index].roots, row.roots);
  return keys;
}

// A view has lanes, which are the scenes to compare; `marked` cells, which a lane draws in its tone; the `nodes`
// that the step is about; and the `rows` to draw in every lane.
function viewOfStep(replay, scenes, at) {
  const frame = replay.frames[at];
  const after = { caption: "after", scene: scenes[at], tone: "new" };
  const nodes = frame.node === undefined ? [] : [frame.node];
  if (at === 0) return { lanes: [after], last: after, marked: new Set(), nodes, rows: [], wrongRows: [] };
  const marked = newCells(scenes[at - 1], frame.change);
  const holdsNode = (row) => row.kind === "list" && row.nodes.includes(frame.node);
  const rows = frame.change.rows.map(([index]) => index).concat(scenes[at].rows.findIndex(holdsNode));
  const isTelling = (row) => row && (row.kind !== "free" || row.form !== "set");
  return {
    lanes: [{ caption: "before", scene: scenes[at - 1] }, after],
    last: after,
    marked,
    nodes,
    rows: [...new Set(rows)].filter((index) => isTelling(scenes[at].rows[index])),
    wrongRows: [],
  };
}

function viewOfPicture(picture, before) {
  const lane = (caption, change, tone) =>
    change && { caption, scene: changed(before ?? NO_SCENE, change), tone };
  const { interrupt } = picture;
  const alone = lane("after", picture.found);
  const seen = lane("the handler saw", interrupt?.seen, interrupt?.marksOutcome ? null : "wrong");
  const outcome = lane("after both", interrupt?.outcome, interrupt?.marksOutcome ? "wrong" : null);
  const later = !interrupt
    ? [lane("expected", picture.expected, "due"), lane("found", picture.found, "wrong")]
    : outcome
      ? [{ ...alone, caption: "after the call alone" }, seen, outcome]
      : [seen, alone];
  const lanes = [before && { caption: "before", scene: before }, ...later].filter(Boolean);
  const rows = lanes[0]?.scene.rows ?? [];
  const isPool = rows[0]?.kind === "live";
  const named = isPool ? [0, 1].filter((index) => index === 0 || rows[1].form !== "set") : picture.lists;
  return {
    lanes,
    // The state after the step, without any interrupt.
    last: interrupt ? alone : lanes.at(-1),
    marked: new Set(picture.wrong.map(([field, index]) => cellKey(field, index))),
    nodes: picture.nodes,
    wrongNode: picture.answer?.node,
    rows: [...new Set([...picture.wrongRows, ...named])],
    wrongRows: picture.wrongRows,
  };
}
