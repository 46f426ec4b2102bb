// Scrolls what matters into view.

const MARK_MARGIN = 12;
const NARROW = matchMedia("(max-width: 600px)");

// An arrow may be wider than the screen, so its cross stands for it.
const marksIn = (element) =>
  [...element.querySelectorAll("svg g.wrong, .chip.wrong")].map(
    (mark) => mark.querySelector(".cross") ?? mark,
  );

// The part of a row that its caption does not cover.
function windowOf(lanes) {
  const { left, right } = lanes.getBoundingClientRect();
  return {
    left: NARROW.matches ? left : lanes.querySelector(".caption").getBoundingClientRect().right,
    right,
  };
}

// Centres the marks from `first` on that fit together. Gives the index of the first that does not, or 0.
function centre(lanes, marks, first = 0) {
  const room = windowOf(lanes);
  const boxes = marks.map((mark) => mark.getBoundingClientRect()).sort((one, other) => one.left - other.left);
  const { left } = boxes[first];
  const next = boxes.findIndex((box, at) => at > first && box.right - left > room.right - room.left);
  const right = Math.max(...boxes.slice(first, next < 0 ? undefined : next).map((box) => box.right));
  lanes.scrollLeft += (left + right - room.left - room.right) / 2;
  return Math.max(next, 0);
}

// Scrolls each row to what is wrong in it, or else to what changed, and the listing to its culprit.
function aimAtMarks(stage) {
  for (const old of stage.querySelectorAll(".next-mark")) old.remove();
  for (const lanes of stage.querySelectorAll(".lanes")) {
    if (lanes.scrollWidth <= lanes.clientWidth) continue;
    if (marksIn(lanes).length === 0) {
      const changed = lanes.querySelectorAll("svg g.new, .node.named");
      if (changed.length > 0) centre(lanes, [...changed]);
      continue;
    }
    let next = centre(lanes, marksIn(lanes));
    const click = () => (next = centre(lanes, marksIn(lanes), Math.min(next, marksIn(lanes).length - 1)));
    if (next > 0) lanes.after(html("button", { class: "next-mark", click }, "Scroll to the next red mark"));
  }
  const culprit = stage.querySelector(".culprit");
  const listing = culprit?.closest(".listing");
  if (listing) listing.scrollTop = culprit.offsetTop - listing.clientHeight / 2;
}

// Scrolls the page no further than the lane of the first mark needs. One in a row comes before one in words.
function revealFault(stage) {
  const mark = stage.querySelector("svg g.wrong") ?? stage.querySelector(".chip.wrong");
  const below = (mark?.closest(".lane").getBoundingClientRect().bottom ?? 0) + MARK_MARGIN - innerHeight;
  if (below > 0) scrollBy(0, below);
}
