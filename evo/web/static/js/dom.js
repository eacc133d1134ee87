// Building elements. Strings always become text nodes, so nobody's label or name is ever markup.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);

export const option = (value, text) => html("option", { value }, text);

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** The terms and descriptions of a <dl>, less the empty ones. */
export const facts = (entries) =>
  Object.entries(entries)
    .filter(([, text]) => text)
    .flatMap(([term, text]) => [html("dt", {}, term), html("dd", {}, text)]);

/** The heading beside a board, with a stone of `colour` if that is black or white. */
export function showStatus(text, colour) {
  byId("status").textContent = text;
  byId("status").className = ["black", "white"].includes(colour) ? `stone-mark ${colour}` : "";
}

/** Scroll no more than it takes to see each. If they do not all fit, the last one wins. */
export function reveal(...elements) {
  for (const element of elements) element.scrollIntoView({ block: "nearest" });
}

/** `navigator.clipboard` is missing on a page that another machine serves by plain HTTP. */
export function copyText(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function filled(element, attributes = {}, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) element.append(child);
  return element;
}
