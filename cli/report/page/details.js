// A failure in words, and the instructions of the failing call.

const instructionWords = ({ address: at, label, text }) => `${address(at)}${label && " " + label}: ${text}`;

function whereabouts({ place, instruction, hasCell }) {
  const blame = instruction && [
    hasCell ? "last written by " : "at ",
    html("code", {}, instructionWords(instruction)),
  ];
  return html("small", {}, place && `read from ${place}; `, blame ?? (place && "the call never wrote it"));
}

function findingsCard(failure) {
  const item = (each) =>
    html(
      "li",
      {},
      html("span", { class: "tag fail" }, each.property),
      html("div", {}, each.message, whereabouts(each)),
    );
  return card("findings", html("ul", { class: "findings" }, failure.evidence.map(item)));
}

// Those that differ from the line above stand out.
function registersOf(instruction, previous) {
  const old = previous?.registers.split(" ");
  return instruction.registers
    .split(" ")
    .map((word) => [html(old && !old.includes(word) ? "b" : "span", {}, word), " "]);
}

function instructionsCard({ executed, evidence }) {
  const isSame = (left, right) =>
    left.address === right.address && left.registers === right.registers && left.writes === right.writes;
  const culprits = evidence
    .filter((each) => each.instruction)
    .map(
      (each) =>
        executed.findLast((one) => isSame(one, each.instruction)) ??
        executed.findLast((one) => one.address === each.instruction.address),
    );
  const row = (instruction, at) => {
    if (!instruction.registers)
      return html("tr", { class: "folded" }, html("td", { colspan: 5 }, instruction.text));
    const cells = [
      address(instruction.address),
      instruction.label,
      instruction.text,
      instruction.writes,
      registersOf(instruction, executed[at - 1]),
    ];
    return html(
      "tr",
      { class: culprits.includes(instruction) && "culprit" },
      cells.map((cell) => html("td", {}, cell)),
    );
  };
  const heads = ["address", "label", "instruction", "writes", "registers afterwards"].map((name) =>
    html("th", {}, name),
  );
  const listing = html(
    "div",
    { class: "listing" },
    html("table", {}, html("tr", {}, heads), executed.map(row)),
  );
  requestAnimationFrame(
    () =>
      (listing.scrollTop = (listing.querySelector(".culprit")?.offsetTop ?? 0) - listing.clientHeight / 2),
  );
  return card("instructions of the failing call", listing);
}

function detailsOf(failure) {
  return [
    findingsCard(failure),
    failure.executed.length > 0 && instructionsCard(failure),
    failure.output.trim() && card("it printed", html("pre", {}, failure.output)),
  ];
}
