// A failure in words, and the instructions of the failing call.

const instructionWords = (each) => `${address(each)}${each.label && " " + each.label}: ${each.text}`;

function whereabouts({ property, place, instruction, hasCell }) {
  const blame = instruction &&
    property !== "interrupt" && [
      hasCell ? "last written by " : "at ",
      html("code", {}, instructionWords(instruction)),
    ];
  return html("small", {}, place && `read from ${place}; `, blame || (place && "the call never wrote it"));
}

function findingsCard(failure) {
  const item = (each) =>
    html(
      "li",
      {},
      html("span", { class: "tag fail" }, each.property),
      html(
        "div",
        {},
        each.message,
        whereabouts(each),
        each.instruction?.source && html("code", { class: "source" }, each.instruction.source),
      ),
    );
  return card("findings", html("ul", { class: "findings" }, failure.evidence.map(item)));
}

// Those that differ from the line above stand out.
function registersOf(instruction, previous) {
  const old = previous?.registers?.split(" ");
  return instruction.registers
    .split(" ")
    .map((word) => [html(old && !old.includes(word) ? "b" : "span", {}, word), " "]);
}

const isSameInstruction = (left, right) =>
  left.registers === right.registers && address(left) === address(right) && left.writes === right.writes;

// An interrupt may come in the part of a long call that is left out. Its instruction is put back there.
function listedInstructions({ executed, evidence }) {
  const met = evidence.find((each) => each.property === "interrupt")?.instruction;
  const gap = executed.findIndex((each) => !each.registers);
  if (!met || gap < 0 || executed.some((each) => isSameInstruction(each, met))) return executed;
  return [
    ...executed.slice(0, gap),
    { text: `${executed[gap].text}, but for this one` },
    met,
    { text: "..." },
    ...executed.slice(gap + 1),
  ];
}

function instructionsCard(failure) {
  const { evidence } = failure;
  const executed = listedInstructions(failure);
  const interrupt = failure.replay.picture?.interrupt;
  const culprits = evidence
    .filter((each) => each.instruction)
    .map(
      (each) =>
        executed.findLast((one) => isSameInstruction(one, each.instruction)) ??
        executed.findLast((one) => one.registers && address(one) === address(each.instruction)),
    );
  const row = (instruction, at) => {
    if (!instruction.registers)
      return html("tr", { class: "folded" }, html("td", { colspan: 5 }, instruction.text));
    const cells = [
      address(instruction),
      instruction.label,
      instruction.text,
      instruction.writes,
      registersOf(instruction, executed[at - 1]),
    ];
    const isCulprit = culprits.includes(instruction);
    const line = html(
      "tr",
      { class: isCulprit && "culprit" },
      cells.map((cell) => html("td", {}, cell)),
    );
    const isNewLine = instruction.source && instruction.source !== executed[at - 1]?.source;
    const source =
      isNewLine && html("tr", { class: "source" }, html("td", { colspan: heads.length }, instruction.source));
    if (!isCulprit || !interrupt) return [source, line];
    const note = html(
      "tr",
      { class: "interrupt" },
      html("td", { colspan: heads.length }, `the interrupt comes here, and ${interrupt.handler}`),
    );
    return interrupt.isAtEntry ? [note, source, line] : [source, line, note];
  };
  const heads = ["address", "label", "instruction", "writes", "registers afterwards"].map((name) =>
    html("th", {}, name),
  );
  const listing = html(
    "div",
    { class: "listing", tabindex: 0 },
    html("table", {}, html("tr", {}, heads), executed.map(row)),
  );
  return card(
    ["instructions of the failing call", interrupt && html("span", {}, "as they run undisturbed")],
    listing,
  );
}

function detailsOf(failure) {
  return [
    findingsCard(failure),
    failure.executed.length > 0 && instructionsCard(failure),
    failure.output.trim() && card("it printed", html("pre", { tabindex: 0 }, failure.output)),
  ];
}
