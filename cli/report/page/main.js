// The page: one sheet for each failure, and one for each subject without any.

const report = JSON.parse(document.getElementById("data").textContent);
const sheets = report.subjects.flatMap((subject) =>
  subject.failures.length > 0 ? subject.failures.map((failure) => ({ subject, failure })) : { subject },
);
let player = null;

function effortOf({ operations, seconds, peak, capacity }) {
  const count = total(operations.map((each) => each.count));
  return `${counted(count, "operation")} in ${seconds.toFixed(2)} s, up to ${commas(peak)} of ${counted(capacity, "node")} live`;
}

function sheetElement({ subject, failure }) {
  const film = (failure ?? subject).film;
  player = film && new Player(film, subject.capacity, failure);
  const notices = [failure?.doubt, subject.incomplete, ...subject.errors].filter(Boolean);
  const notes = [failure && `After ${effortOf(subject)}.`, ...subject.notes].filter(Boolean);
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
    subject.text && card(report.command, html("pre", {}, subject.text)),
    failure
      ? card(
          "to run it again",
          failure.replay && html("pre", {}, failure.replay),
          html("pre", {}, failure.trace || "# init fails"),
        )
      : chartsOf(subject),
    notes.map((words) => html("p", { class: "aside" }, words)),
  );
}

// The address ends in the sheet's number, so that it can be linked to. Without one, the first failure shows.
function render() {
  const sheet = sheets[location.hash.slice(1) - 1] ?? sheets.find((each) => each.failure) ?? sheets[0];
  const link = (each, at) =>
    html(
      "a",
      { href: `#${at + 1}`, class: classes(each.subject.status, each === sheet && "current") },
      each.subject.name,
      html("small", {}, each.failure?.headline ?? each.subject.status),
    );
  const header = html(
    "header",
    {},
    html("b", {}, `listcheck ${report.command}`),
    report.seed && `--seed ${report.seed}`,
  );
  const page = document.getElementById("page");
  page.replaceChildren();
  filled(page, {}, [
    header,
    html(
      "div",
      { class: "columns" },
      sheets.length > 1 && html("nav", {}, sheets.map(link)),
      sheet && sheetElement(sheet),
    ),
  ]);
  if (sheet) document.title = `${sheet.subject.name}: ${sheet.subject.status}`;
}

addEventListener("hashchange", render);
addEventListener("keydown", (event) => player?.press(event));
render();
