// Shows a step of a sequence, a table or an allocator. The program has chosen and lined up what there is to see.

const RUN_KINDS = { "#": "taken", "+": "shared", ".": "free", ">": "outside" };
const LONG_CAPTIONS = { interrupt: "handler", outcome: "after both" };

const drawnLane = ({ caption, tone }, content) => laneElement(LONG_CAPTIONS[caption] ?? caption, tone, content);

function gridCard({ title, lanes }) {
  const widths = lanes[0].cells.map((_, column) => largest(lanes.map((lane) => lane.cells[column][0].length)));
  const cellsOf = ({ cells, tone }) =>
    cells.map(([text, isBox, isMarked], column) =>
      html(
        "span",
        { class: classes("cell", isBox && "box", isMarked && `chip ${tone}`), style: `width: ${widths[column]}ch` },
        text,
      ),
    );
  const laneOf = (lane) => drawnLane(lane, html("div", { class: "cells" }, cellsOf(lane)));
  return card(title, html("div", { class: "lanes", tabindex: 0 }, html("div", {}, lanes.map(laneOf))));
}

function mapCard({ title, length, lanes }) {
  const percent = (cells) => `${(100 * cells) / length}%`;
  const run = ([start, size], name) =>
    html("b", { class: name, style: `left: ${percent(start)}; width: ${percent(size)}` });
  const laneOf = (lane) =>
    drawnLane(
      lane,
      html(
        "div",
        { class: "map", role: "img", "aria-label": `${title}, ${lane.caption}` },
        lane.runs.map((each) => run(each, RUN_KINDS[each[2]])),
        lane.marks.map((each) => run(each, `mark ${lane.tone}`)),
      ),
    );
  return card([title, html("span", {}, "to scale")], lanes.map(laneOf));
}

const drawingCards = ({ map, grids }) => [map && mapCard(map), grids.map(gridCard)];
