// The page: one sheet for each failure, and one for each subject without any.

const report = JSON.parse(document.getElementById("data").textContent);
const sheets = report.subjects.flatMap((subject) =>
  subject.failures.length > 0 ? subject.failures.map((failure) => ({ subject, failure })) : { subject },
);
let player = null;

function effortOf({ operations, seconds, peak }) {
  const count = total(operations.map((each) => each.count));
  return `${counted(count, "operation")} in ${seconds.toFixed(2)} s, up to ${peak}`;
}

function sheetElement({ subject, failure }) {
  const replay = (failure ?? subject).replay;
  player = replay && new Player(replay, subject.capacity, failure);
  const notices = [
    failure?.diagnosis,
    subject.incomplete,
    ...(failure ? [] : subject.gaps.map((words) => `Warning: ${words}`)),
    ...subject.errors,
  ].filter(Boolean);
  const notes = [
    ...(failure
      ? [`After ${effortOf(subject)}.`, ...subject.assumptions.map((words) => `Assumed: ${words}`)]
      : []),
    subject.replayed !== null && `Replayed ${counted(subject.replayed, "saved trace")}.`,
    ...subject.notes,
  ].filter(Boolean);
  return html(
    "main",
    {},
    html("h1", {}, html("span", { class: `badge ${subject.status}` }, subject.status), subject.name),
    html(
      "p",
      { class: "lead" },
      failure ? [html("b", {}, failure.headline), ": ", failure.evidence[0]?.message] : effortOf(subject),
    ),
    notices.map((words) => html("p", { class: "notice" }, words)),
    player?.element,
    subject.text && card(report.command, html("pre", { tabindex: 0 }, subject.text)),
    rangesCard(subject.profile),
    failure ? rerunCards(failure) : chartsOf(subject),
    notes.map((words) => html("p", { class: "aside" }, words)),
  );
}

function totalsOf(subjects) {
  const count = (status) => subjects.filter((subject) => subject.status === status).length;
  const words = `${counted(subjects.length, "subject")}: ${count("pass")} passed, ${count("fail")} failed`;
  return count("incomplete") > 0 ? `${words}, ${count("incomplete")} incomplete` : words;
}

// The list is built once, so that it keeps its scroll and its focus.
const links = sheets.map(({ subject, failure }, at) =>
  html(
    "a",
    { href: `#${at + 1}`, class: subject.status },
    subject.name,
    html("small", {}, failure?.headline ?? subject.status),
  ),
);
const nav = html("nav", { "aria-label": "Subjects" }, links);

// The address ends in the sheet's number, so that it can be linked to. Without one, the first failure shows.
function showSheet() {
  const sheet = sheets[location.hash.slice(1) - 1] ?? sheets.find((each) => each.failure) ?? sheets[0];
  if (!sheet) return;
  document.title = `${sheet.subject.name}: ${sheet.subject.status}`;
  const current = links[sheets.indexOf(sheet)];
  for (const link of links) link.setAttribute("aria-current", link === current);
  const place = current.offsetTop - nav.scrollTop;
  if (place + current.offsetHeight <= 0 || place >= nav.clientHeight)
    nav.scrollTop += place - nav.clientHeight / 3;
  document.querySelector("main").replaceWith(sheetElement(sheet));
  scrollTo(0, 0);
  if (!player) return;
  aimAtMarks(player.stage);
  revealFault(player.stage);
}

document
  .getElementById("page")
  .replaceChildren(
    html(
      "header",
      {},
      html("b", {}, `listcheck ${report.command}`),
      report.seed && html("span", {}, `--seed ${report.seed}`),
      sheets.length > 1 && html("span", { class: "totals" }, totalsOf(report.subjects)),
    ),
    html("div", { class: "columns" }, sheets.length > 1 && nav, html("main")),
  );
addEventListener("hashchange", showSheet);
addEventListener("keydown", (event) => player?.press(event));
NARROW.addEventListener("change", () => player?.show(player.at));
showSheet();
