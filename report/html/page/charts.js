// The charts of a run that held.

const MOST_BINS = 40;

// Each item is [name, how much, of how much, words].
function bars(items) {
  const bar = ([name, value, max, words]) => [
    html("code", {}, name),
    html("progress", { value, max: max || 1 }),
    html("span", {}, words),
  ];
  return html("div", { class: "bars" }, items.map(bar));
}

function mixCard({ operations }) {
  const most = largest(operations.map((each) => each.count));
  return card("operation mix", bars(operations.map(({ name, count }) => [name, count, most, commas(count)])));
}

function arenaCard({ arena }) {
  if (!arena) return null;
  const { granted, refused, bytes, peak_bytes: peak, block_limit: limit } = arena;
  const share = (name, count) => [name, count, granted + refused, counted(count, "request")];
  const fullest = bytes ? [["fullest", peak, bytes, `${commas(peak)} of ${counted(bytes, "byte")}`]] : [];
  return card(
    "arena",
    bars([share("granted", granted), share("refused", refused), ...fullest]),
    limit && html("p", { class: "aside" }, `The search keeps at most ${counted(limit, "block")} live.`),
  );
}

function occupancyCard({ occupancy, charted, axis }) {
  const [left, width, height] = [Math.max(48, 12 + 7 * commas(axis.most).length), 1000, 170];
  const x = (at) => left + (width * at) / occupancy.length;
  const y = (live) => height * (1 - live / axis.most);
  const edge = (side) =>
    occupancy.flatMap((range, at) => [at, at + 1].map((each) => `${x(each)},${y(range[side])}`));
  const label = (words, at, below, anchor) =>
    svg("text", { x: at, y: below, style: `text-anchor: ${anchor}` }, words);
  return card(
    `${axis.name} over time`,
    svg(
      "svg",
      {
        class: "chart",
        viewBox: `0 -10 ${left + width + 4} ${height + 32}`,
        "aria-label": `${axis.name} after each operation`,
      },
      [0, axis.most].map((live) => [
        svg("path", { class: "rule", d: `M${left},${y(live)} h${width}` }),
        label(commas(live), left - 8, y(live) + 4, "end"),
      ]),
      svg("polygon", {
        class: "area",
        points: [`${left},${height}`, ...edge(1), `${left + width},${height}`].join(" "),
      }),
      svg("polygon", { class: "line", points: [...edge(1), ...edge(0).reverse()].join(" ") }),
      label("0", left, height + 17, "start"),
      label(counted(charted, "operation"), left + width, height + 17, "end"),
    ),
  );
}

// `counts` has [cycles, calls] in rising order. Heights are logarithmic, or the rare worst case would not show.
function histogram(name, counts) {
  const [least, most] = [counts[0][0], counts.at(-1)[0]];
  const size = Math.ceil((most - least + 1) / MOST_BINS);
  const bins = Array(Math.floor((most - least) / size) + 1).fill(0);
  for (const [cycles, calls] of counts) bins[Math.floor((cycles - least) / size)] += calls;
  const [width, height, pitch] = [240, 64, 240 / bins.length];
  const bar = (calls, at) => {
    const tall = (height * Math.log1p(calls)) / Math.log1p(largest(bins));
    const from = least + at * size;
    const thick = Math.min(pitch - 1, 24);
    const title = svg(
      "title",
      {},
      `${from}${size > 1 ? ` to ${from + size - 1}` : ""} cycles: ${counted(calls, "call")}`,
    );
    return svg(
      "rect",
      { class: "line", x: (at + 0.5) * pitch - thick / 2, y: height - tall, width: thick, height: tall },
      title,
    );
  };
  return html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      html("code", {}, name),
      least === most ? commas(least) : `${commas(least)} to ${commas(most)}`,
    ),
    svg(
      "svg",
      { class: "chart", viewBox: `0 0 ${width} ${height + 1}` },
      bins.map(bar),
      svg("path", { class: "rule", d: `M0,${height} h${width}` }),
    ),
  );
}

function cyclesCard({ cycles }) {
  const figures = cycles.map(([name, counts]) => histogram(name, counts));
  return (
    figures.length > 0 &&
    card(
      ["cycles per call", html("span", {}, "calls on a logarithmic scale")],
      html("div", { class: "figures" }, figures),
    )
  );
}

function coverageCard({ routines }) {
  const [ran, size] = ["ran", "size"].map((key) => total(routines.map((routine) => routine[key])));
  const gaps = routines.flatMap((routine) => routine.gaps);
  const gapLine = (gap) => `never ${gap.never.padEnd(14)}${instructionWords(gap)}\n`;
  return (
    routines.length > 0 &&
    card(
      ["coverage", html("span", {}, `${commas(ran)} of ${counted(size, "instruction")} ran`)],
      bars(routines.map((each) => [each.name, each.ran, each.size, `${each.ran} of ${each.size}`])),
      gaps.length > 0 && html("pre", { class: "gaps" }, gaps.map(gapLine)),
    )
  );
}

// The best and the worst of each operation, on one scale.
function rangesCard({ ranges, unit, isExact }) {
  if (!ranges?.length) return null;
  const longest = largest(ranges.map(([, , most]) => most));
  const bar = ([name, least, most]) => [
    html("code", {}, name),
    html(
      "div",
      { class: "range" },
      html("b", {
        style: `margin-left: ${(99 * least) / longest}%; width: ${1 + (99 * (most - least)) / longest}%`,
      }),
    ),
    html("span", {}, least === most ? commas(least) : `${commas(least)} to ${commas(most)}`),
  ];
  return card(
    [`${unit} per call`, html("span", {}, isExact ? "best to worst" : "the best and worst that were found")],
    html("div", { class: "bars ranges" }, ranges.map(bar)),
  );
}

function propertiesCard({ checked, unchecked, assumptions, operations, status }) {
  const hasRun = operations.some((each) => each.count > 0);
  const tags = (names, kind) => names.map((name) => html("span", { class: `tag ${kind}` }, name));
  return card(
    "properties",
    hasRun
      ? html("p", { class: "tags" }, status === "incomplete" && "Held so far:", tags(checked, "pass"))
      : html("p", { class: "tags" }, "No operation ran, so none was held to:", tags(checked, "off")),
    unchecked.length > 0 && html("p", { class: "tags" }, "Not checked:", tags(unchecked, "off")),
    assumptions.map((words) => html("p", { class: "aside" }, `Assumed: ${words}`)),
  );
}

function sampleNote({ seed, operations, traces, crossChecked }) {
  if (crossChecked > 0) {
    const words = `As a cross-check, ${counted(crossChecked, "random operation")} ran afterwards, free of the limits above, and held.`;
    return html("p", { class: "aside" }, words);
  }
  if (!operations) return null;
  const words = `The charts below are of a sample taken after the run: ${counted(operations, "operation")} in ${counted(traces, "random trace")}, from seed ${seed}.`;
  return seed !== undefined && html("p", { class: "aside" }, words);
}

function chartsOf(subject) {
  const { profile } = subject;
  return [
    html("div", { class: "pair" }, mixCard(subject), propertiesCard(subject)),
    arenaCard(subject),
    sampleNote(profile),
    profile.occupancy?.length > 0 && [occupancyCard(profile), cyclesCard(profile), coverageCard(profile)],
  ];
}
