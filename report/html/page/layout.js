// Lays out one row in several lanes. A node has the same column in every lane, so that differences stand out.

const WHOLE_ROW = { linked: 6, array: 9, set: 9 };
const WHOLE_NARROW_ROW = 3;
const MOST_MARKED_NODES = 4;
const MOST_UNREACHED = 2;

function linkKey(row, place) {
  const [field, index] = row.first;
  if (row.form === "array") return cellKey(field, index + place);
  return place === 0 ? cellKey(field, index) : cellKey(row.link, row.nodes[place - 1]);
}

// The step's own nodes, and those at both ends of the first marked links.
function focusOf(view, lanes, index) {
  const focus = new Set(view.nodes);
  for (const { scene } of lanes) {
    const row = scene.rows[index];
    const isMarked = (cell) => view.marked.has(cell.key);
    const marked = row.nodes.filter(
      (slot, place) => view.marked.has(linkKey(row, place)) || scene.nodes[slot].fields.some(isMarked),
    );
    for (const slot of marked.slice(0, MOST_MARKED_NODES)) {
      focus.add(slot);
      for (const cell of scene.nodes[slot].fields.filter(isMarked)) focus.add(cell.target);
    }
    for (const cell of row.roots.filter(isMarked)) focus.add(cell.target);
    if (row.badEnd) focus.add(row.end.target);
    for (const slot of row.unreached.slice(0, MOST_UNREACHED)) focus.add(slot);
  }
  return focus;
}

function keptSlots(view, lanes, index, opened) {
  const focus = focusOf(view, lanes, index);
  const kept = new Set(opened);
  for (const { scene } of lanes) {
    const { nodes, form } = scene.rows[index];
    const ends = form === "linked" ? 1 : 2;
    const isNear = (place) =>
      focus.has(nodes[place]) || (focus.size <= 2 && !NARROW.matches && isBeside(place));
    const isBeside = (place) => focus.has(nodes[place - 1]) || focus.has(nodes[place + 1]);
    nodes.forEach((slot, place) => {
      const isEnd = place < ends || place >= nodes.length - ends;
      if (nodes.length <= (NARROW.matches ? WHOLE_NARROW_ROW : WHOLE_ROW[form]) || isEnd || isNear(place))
        kept.add(slot);
    });
  }
  return kept;
}

// The row's own nodes in order, with a gap for each run that is left out.
function chainOf(row, kept) {
  const boxes = [];
  for (let place = 0; place < row.nodes.length;) {
    let end = place;
    while (end < row.nodes.length && !kept.has(row.nodes[end])) end++;
    const slot = row.nodes[place];
    boxes.push(
      end - place > 1 ? { key: "gap", hidden: row.nodes.slice(place, end) } : { key: slot, slot, place },
    );
    place = Math.max(end, place + 1);
  }
  if (row.form === "array" && row.end) {
    const { target, text } = row.end;
    const note = target === null ? `[${row.nodes.length}]` : row.badEnd;
    boxes.push({ key: "end", slot: target ?? undefined, text, place: row.nodes.length, note });
  }
  return boxes;
}

// A shortest sequence that has both in order.
function merged(left, right) {
  const common = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      common[i][j] =
        left[i] === right[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const both = [];
  let [i, j] = [0, 0];
  while (i < left.length && j < right.length) {
    if (left[i] === right[j]) (both.push(left[i++]), j++);
    else both.push(common[i + 1][j] >= common[i][j + 1] ? left[i++] : right[j++]);
  }
  return both.concat(left.slice(i), right.slice(j));
}

// A box outside the chain takes the column that its node has in other lanes, or else a new one.
function addLoose(lane, columns, box) {
  const isFree = (key, column) => key === box.key && !lane.boxes.some((other) => other.column === column);
  const column = columns.findIndex(isFree);
  lane.boxes.push({ ...box, loose: true, column: column >= 0 ? column : columns.push(box.key) - 1 });
  return lane.boxes.at(-1);
}

const isNull = (cell) => cell.text === "null" || cell.text === "any";

// Arrows run forward in the upper band and backward in the lower. `from` is a box, "head" or "tail".
function addArrows(lane, columns) {
  const { row, scene } = lane;
  const shownBox = (slot) => lane.boxes.find((box) => box.slot === slot);
  const boxFor = ({ target, text }) => {
    if (target === null) {
      return (
        lane.boxes.find((box) => box.key === text) ?? addLoose(lane, columns, { key: text, text, note: "" })
      );
    }
    const note = scene.nodes[target].live ? (row.kind === "free" ? "in use" : "elsewhere") : "free";
    return (
      shownBox(target) ??
      lane.boxes.find((box) => box.hidden?.includes(target)) ??
      addLoose(lane, columns, {
        key: target,
        slot: target,
        note: row.unreached.includes(target) ? "not reached" : note,
      })
    );
  };
  const add = (from, cell, forward) =>
    lane.arrows.push({ from, cell, forward, to: isNull(cell) ? null : boxFor(cell) });
  const back = row.kind === "free" ? "free prev" : "prev";

  const boxes = lane.boxes.slice();
  for (const cell of row.roots) {
    if (cell.field.endsWith("head")) add("head", cell, true);
    if (cell.field.endsWith("tail")) add("tail", cell, false);
  }
  if (row.form !== "linked") return;
  boxes.forEach((box, at) => {
    for (const cell of scene.nodes[box.slot ?? box.hidden[0]].fields) {
      const forward = cell.field === row.link;
      if (!forward && cell.field !== back) continue;
      if (box.hidden && forward) lane.arrows.push({ from: box, cell: {}, forward, to: boxes[at + 1] });
      else if (!box.loose || isNull(cell) || shownBox(cell.target)) add(box, cell, forward);
    }
  });
}

// Of a row whose nodes are the model's, what was found is only the fields that were read wrong.
function rowAsRead(view, lane, index) {
  const row = lane.scene.rows[index];
  if (!row.isModel || lane.tone !== "wrong" || lane.isSound) return row;
  const isWrong = (slot) => lane.scene.nodes[slot].fields.some((cell) => view.marked.has(cell.key));
  return { ...row, nodes: row.nodes.filter(isWrong), isPartial: true };
}

// Gives each lane its `row`, its `boxes` with their columns, and its `arrows`.
function layOut(view, lanes, index, opened) {
  const kept = keptSlots(view, lanes, index, opened);
  const laid = lanes.map((lane) => {
    const row = rowAsRead(view, lane, index);
    return { ...lane, row, boxes: chainOf(row, kept), arrows: [] };
  });
  const columns = laid.map((lane) => lane.boxes.map((box) => box.key)).reduce(merged);
  for (const lane of laid) {
    let column = -1;
    for (const box of lane.boxes) box.column = column = columns.indexOf(box.key, column + 1);
    const { unreached } = lane.row;
    for (const slot of unreached.slice(0, MOST_UNREACHED)) {
      addLoose(lane, columns, { key: slot, slot, note: "not reached" });
    }
    addArrows(lane, columns);
    const rest = unreached.filter((slot) => !lane.boxes.some((box) => box.slot === slot));
    if (rest.length > 0)
      addLoose(lane, columns, { key: "gap", text: `${commas(rest.length)} more`, note: "not reached" });
  }
  return { lanes: laid, columns: columns.length };
}
