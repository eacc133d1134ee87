// The centre's weights as tables: a row for each pattern, and a small curve in each cell.

import { capitalised, html, svg } from "./dom.js";

const ROLES = {
  mover: "Value to the side to move",
  waiter: "Value to the other side",
  attack: "Urge to make it",
  defence: "Urge to block it",
};

const brief = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const title = (name) => capitalised(name.replaceAll("_", " ").replace("+", " + "));

/** `weights[role][pattern]` has a weight for each generation that `weights.generation` lists. */
export function weightTables(weights, lastGeneration, rule) {
  const across = weights.generation.map((at) => (100 * at) / Math.max(lastGeneration, 1));
  const patterns = Object.keys(weights.mover).filter((name) => name !== "foul" || rule === "renju");
  const rows = patterns.map((pattern) => [
    pattern,
    Object.keys(ROLES).map((role) => weights[role][pattern]),
  ]);
  const shapes = rows.filter(([pattern]) => !pattern.includes("+"));
  const pairs = rows.filter(([pattern]) => pattern.includes("+"));
  return { shapes: table(shapes, across), pairs: table(pairs, across) };
}

function table(rows, across) {
  const logs = [0, ...rows.flatMap(([, cells]) => cells.flat()).map(Math.log)];
  const [low, high] = [Math.min(...logs) - 0.1, Math.max(...logs) + 0.1];
  const up = (weight) => (100 * (high - Math.log(weight))) / (high - low);
  const row = ([name, cells]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, title(name)),
      cells.map((weights) => html("td", {}, spark(weights, across, up))),
    );
  const headings = ["", ...Object.values(ROLES)].map((heading) => html("th", {}, heading));
  const head = html("tr", {}, headings);
  return html("table", {}, html("thead", {}, head), html("tbody", {}, rows.map(row)));
}

function spark(weights, across, up) {
  const steps = weights.map((weight, index) => `L${across[index]} ${up(weight)}`).join("");
  const d = `M0 ${up(weights[0])}${steps}H100`;
  const picture = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
    svg("path", { class: "band", d: `${d}V${up(1)}H0Z` }),
    svg("path", { class: "one", d: `M0 ${up(1)}H100` }),
    svg("path", { class: "curve", d }),
  );
  const now = weights.at(-1);
  const figure = html("b", {}, brief.format(now));
  return html("div", { class: `spark ${now < 1 ? "amber" : "teal"}` }, figure, picture);
}
