// Draws a row that is laid out: boxes for nodes, arrows for links.

const BOX_WIDTH = 76;
const BOX_HEIGHT = 50;
const ROOT_WIDTH = 46;
const ARROW_LENGTH = 46;
const ARC_STEP = 11;
const OPENED_AT_ONCE = 3;

const shortName = (field) => field.split(" ").at(-1);
const isLinkField = (field) => ["next", "prev"].includes(shortName(field));

// "$12 (no node)" and "the null of list 1" take two lines.
const splitRemark = (text) => text.replace(/^the |\)$/g, "").split(/ \(| (?=of )/);

class LanePainter {
  constructor(view, lane, columns, open) {
    Object.assign(this, { view, lane, open });
    const { form, roots } = lane.row;
    this.pitch = BOX_WIDTH + (form === "linked" ? ARROW_LENGTH : 6);
    this.left = roots.some((cell) => cell.field.endsWith("head")) ? ROOT_WIDTH + ARROW_LENGTH + 4 : 4;
    if (form === "linked") this.left = Math.max(this.left, ARROW_LENGTH);
    this.tailX = this.left + Math.max(columns, 1) * this.pitch;
    this.numbersX = this.tailX + (roots.some((cell) => cell.field.endsWith("tail")) ? ROOT_WIDTH + 14 : 4);
    this.numbers = roots.filter((cell) => !/(head|tail)$/.test(cell.field));
    this.arcs = { true: [], false: [] }; // by direction
  }

  toneOf(key) {
    return this.view.marked.has(key) && this.lane.tone;
  }

  // Where a box or a root lies. A root's column is beyond the boxes'.
  spanOf(end) {
    if (end === "head") return { x: 2, width: ROOT_WIDTH, column: -1, isRoot: true };
    if (end === "tail") return { x: this.tailX, width: ROOT_WIDTH, column: Infinity, isRoot: true };
    return { x: this.left + end.column * this.pitch, width: BOX_WIDTH, column: end.column };
  }

  // The fields that are written in a box, not drawn as arrows.
  detailsOf(box) {
    if (box.loose && box.note !== "not reached") return [];
    const isWritten = (cell) =>
      this.lane.row.kind === "reserved" || cell.field === "used"
        ? this.view.marked.has(cell.key)
        : !isLinkField(cell.field) || (this.lane.row.form !== "linked" && this.view.marked.has(cell.key));
    return (this.lane.scene.nodes[box.slot]?.fields ?? []).filter(isWritten);
  }

  gap(box) {
    const { x } = this.spanOf(box);
    const open = () =>
      this.open([...box.hidden.slice(0, OPENED_AT_ONCE), ...box.hidden.slice(-OPENED_AT_ONCE)]);
    return svg(
      "g",
      {
        class: "gap",
        role: "button",
        tabindex: 0,
        click: open,
        keydown: (event) => event.key === "Enter" && open(),
      },
      svg("title", {}, "Show more of them"),
      svg("rect", { x, width: BOX_WIDTH, height: BOX_HEIGHT, rx: 7 }),
      svg("text", { x: x + BOX_WIDTH / 2, y: BOX_HEIGHT / 2 + 4 }, `${commas(box.hidden.length)} more`),
    );
  }

  boxTone(box, details) {
    const { row, tone } = this.lane;
    if (tone === "wrong" && box.slot !== undefined && box.slot === this.view.wrongNode) return tone;
    if (box.note !== undefined) return tone === "wrong" && tone;
    const keys = details.map((cell) => cell.key).concat(row.form === "array" ? linkKey(row, box.place) : []);
    return keys.map((key) => this.toneOf(key)).find(Boolean);
  }

  box(box) {
    if (box.hidden) return this.gap(box);
    const { x } = this.spanOf(box);
    const node = this.lane.scene.nodes[box.slot];
    const [label, remark] = node ? [node.label] : splitRemark(box.text);
    const details = this.detailsOf(box);
    const lines = details.map((cell) => [`${shortName(cell.field)} ${cell.text}`, this.toneOf(cell.key)]);
    if (remark) lines.push([remark]);
    const top = BOX_HEIGHT / 2 + 5 - lines.length * 6;
    const text = (words, y, name, widest) => {
      const fit = words.length > widest && { textLength: BOX_WIDTH - 6, lengthAdjust: "spacingAndGlyphs" };
      return svg("text", { x: x + BOX_WIDTH / 2, y, class: name, ...fit }, words);
    };
    const isNamed = !box.note && this.view.nodes.includes(box.slot);
    const under = box.note ?? (this.lane.row.form === "array" && `[${box.place}]`);
    return svg(
      "g",
      {
        class: classes(
          "node",
          node?.live ? "live" : "idle",
          box.note !== undefined && "loose",
          isNamed && "named",
          this.boxTone(box, details),
        ),
      },
      svg(
        "title",
        {},
        [label, ...(node?.fields ?? []).map((cell) => `${cell.field} ${cell.text}`)].join("\n"),
      ),
      svg("rect", { x, width: BOX_WIDTH, height: BOX_HEIGHT, rx: 7 }),
      text(label, top, "label", 8),
      lines.map(([words, tone], line) => text(words, top + 13 + line * 11, classes("detail", tone), 11)),
      under && text(under, BOX_HEIGHT + 12, "note", 12),
    );
  }

  pill(x, y, width, words, tone) {
    return svg(
      "g",
      { class: classes("root", tone) },
      svg("rect", { x, y: y - 11, width, height: 22, rx: 11 }),
      svg("text", { x: x + width / 2, y: y + 4 }, words),
    );
  }

  // Round the boxes between, at the lowest level that no other arc takes there.
  arc(from, to, forward, y) {
    const [near, far] = forward ? [0.88, 0.12] : [0.06, 0.94];
    const start = from.x + from.width * (from.isRoot ? 0.5 : near);
    const end = to.x + to.width * far;
    const [low, high] = [Math.min(start, end), Math.max(start, end)];
    const taken = this.arcs[forward]
      .filter((arc) => arc.low <= high && low <= arc.high)
      .map((arc) => arc.level);
    let level = 1;
    while (taken.includes(level)) level++;
    this.arcs[forward].push({ low, high, level });

    const [edge, out] = forward ? [0, -1] : [BOX_HEIGHT, 1];
    const height = edge + out * (10 + level * ARC_STEP);
    const turn = Math.sign(end - start) * 8;
    const path =
      `M${start},${from.isRoot ? y + out * 11 : edge} V${height - out * 8} Q${start},${height} ${start + turn},${height} ` +
      `H${end - turn} Q${end},${height} ${end},${height - out * 8} V${edge + out * 6}`;
    return { path, tip: [end, edge + out, forward ? 90 : -90], middle: [(start + end) / 2, height] };
  }

  route({ from: source, to: target, forward }, y) {
    const from = this.spanOf(source);
    const way = forward ? 1 : -1;
    const start = forward ? from.x + from.width : from.x;
    if (!target) {
      const end = start + way * 18;
      return { path: `M${start},${y} H${end} m0,-6 v12 m${way * 4},-9 v6`, nullAt: end + way * 2 };
    }
    const to = this.spanOf(target);
    const isBetween = (box) => way * from.column < way * box.column && way * box.column < way * to.column;
    if (way * to.column <= way * from.column || this.lane.boxes.some(isBetween))
      return this.arc(from, to, forward, y);
    const end = forward ? to.x - 1 : to.x + to.width + 1;
    return {
      path: `M${start},${y} H${end - way * 6}`,
      tip: [end, y, forward ? 0 : 180],
      middle: [(start + end) / 2 - way * 4, y],
    };
  }

  arrow(arrow) {
    const { cell, forward, from } = arrow;
    const y = BOX_HEIGHT * (forward ? 0.3 : 0.7);
    const tone = this.toneOf(cell.key);
    const { path, tip, middle, nullAt } = this.route(arrow, y);
    const isRoot = typeof from === "string";
    const beside = forward ? y - 11 : y + 19;
    return [
      isRoot && this.pill(this.spanOf(from).x, y, ROOT_WIDTH, from, tone),
      svg(
        "g",
        {
          class: classes("arrow", !forward && "backward", from.loose && "faint", tone),
          "data-cell": cell.key,
        },
        cell.field && svg("title", {}, `${cell.field}: ${cell.text}`),
        svg("path", { d: path }),
        tip &&
          svg("polygon", {
            points: "0,0 -9,-4.5 -9,4.5",
            transform: `translate(${tip[0]},${tip[1]}) rotate(${tip[2]})`,
          }),
        nullAt && (tone || isRoot) && svg("text", { x: nullAt, y: beside }, cell.text),
        tone === "wrong" && middle && cross(...middle),
      ),
    ];
  }

  // In an array, joins an entry to its earlier twin.
  twinArc() {
    const last = this.lane.boxes.find((box) => box.note === "again");
    const first = last && this.lane.boxes.find((box) => box.slot === last.slot);
    if (!first || first === last) return null;
    const centre = (box) => ({ x: this.spanOf(box).x + BOX_WIDTH / 2, width: 0 });
    const { path, middle } = this.arc(centre(first), centre(last), true, 0);
    return svg("g", { class: "arrow wrong" }, svg("path", { d: `${path} v6` }), cross(...middle));
  }

  picture() {
    const { boxes, arrows, row } = this.lane;
    const parts = [
      boxes.map((box) => this.box(box)),
      arrows.map((arrow) => this.arrow(arrow)),
      this.twinArc(),
    ];
    for (const cell of this.numbers) {
      const words = `${shortName(cell.field)} ${cell.text}`;
      parts.push(this.pill(this.numbersX, BOX_HEIGHT / 2, 84, words, this.toneOf(cell.key)));
    }
    if (
      boxes.length + arrows.length === 0 &&
      !row.isPartial &&
      (row.kind !== "live" || this.numbers.length === 0)
    ) {
      parts.push(
        svg("text", { x: this.left + BOX_WIDTH / 2, y: BOX_HEIGHT / 2 + 4, class: "note" }, "empty"),
      );
    }
    const room = (arcs, least) =>
      arcs.length > 0 ? 21 + ARC_STEP * largest(arcs.map((arc) => arc.level)) : least;
    const above = room(this.arcs.true, 9);
    const height =
      above +
      BOX_HEIGHT +
      room(this.arcs.false, row.form === "array" || boxes.some((box) => box.note) ? 18 : 9);
    const width = this.numbersX + (this.numbers.length > 0 ? 90 : 0);
    const style = `width: ${width}px; max-width: 100%; min-width: ${0.7 * width}px`;
    return svg(
      "svg",
      {
        viewBox: `0 ${-above} ${width} ${height}`,
        style,
        "aria-label": `${row.title}, ${this.lane.caption}`,
      },
      parts,
    );
  }
}

// Marks a wrong arrow by shape as well as by colour.
function cross(x, y) {
  return svg(
    "g",
    { class: "cross", transform: `translate(${x},${y})` },
    svg("circle", { r: 7.5 }),
    svg("path", { d: "M-3,-3 l6,6 m0,-6 l-6,6" }),
  );
}

function laneElement(caption, tone, content) {
  return html(
    "div",
    { class: classes("lane", tone && `${tone}-lane`) },
    html("span", { class: "caption" }, caption),
    html("div", {}, content),
  );
}

// One row in the given lanes. A click on a gap draws it again with more of its nodes.
function rowElement(view, lanes, index) {
  const element = html("div", { class: "lanes", tabindex: 0 });
  const opened = [];
  const draw = (slots) => {
    opened.push(...slots);
    const layout = layOut(view, lanes, index, opened);
    const pictureOf = (lane) => new LanePainter(view, lane, layout.columns, draw).picture();
    element.replaceChildren(
      html(
        "div",
        {},
        layout.lanes.map((lane) =>
          laneElement(lane.caption, lane.isSound ? null : lane.tone, pictureOf(lane)),
        ),
      ),
    );
  };
  draw([]);
  return element;
}
