// Builds elements. Text only ever becomes a text node, so no label can become markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

// An attribute whose value is a function listens for that event. Children that are false or empty are left out.
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const card = (title, ...children) => html("section", { class: "card" }, html("h3", {}, title), children);
const classes = (...names) => names.filter(Boolean).join(" ");
const commas = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${commas(number)} ${noun}${number === 1 ? "" : "s"}`;
const address = ({ address: number, bank }) =>
  `${bank == null ? "" : `${bank}:`}$${number.toString(16).toUpperCase().padStart(4, "0")}`;
const largest = (numbers) => numbers.reduce((left, right) => Math.max(left, right), 0);
const total = (numbers) => numbers.reduce((left, right) => left + right, 0);
