// A failure's trace, and a command that runs it and needs no file.

// Where a page may not use the clipboard, the text is left selected.
async function copy(block, button) {
  getSelection().selectAllChildren(block);
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(block.textContent);
  } catch {
    isCopied = document.execCommand("copy");
  }
  button.textContent = isCopied ? "Copied" : "Selected: now copy it";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function copyCard(title, text, remark) {
  const block = html("pre", { tabindex: 0, "aria-label": title }, text);
  const button = html(
    "button",
    { class: "copy", "aria-label": `Copy ${title}`, click: () => copy(block, button) },
    "Copy",
  );
  return card([title, button], html("p", { class: "aside" }, remark), block);
}

function rerunCards({ trace, command, file, isUnfinished }) {
  const text = trace || "# init fails\n";
  let end = "END";
  while (text.split("\n").includes(end)) end += "_";
  return [
    copyCard(
      "the command that replays it",
      `${command} <<'${end}'\n${text}${end}\n`,
      "It holds the whole trace. Paste it into a shell; the program and the subject are named as they were for this run.",
    ),
    copyCard("the trace", text, [
      "Save it as a .trace file for replay, shrink or export.",
      isUnfinished && " Shrinking was stopped early; shrink takes it further.",
      file && ` Where this run was made, it is ${file}.`,
    ]),
  ];
}
