// The best moves of a live analysis, as a table and as marks for the board.

import { html } from "./dom.js";
import { renamed } from "./rows.js";
import { lineText, percent } from "./words.js";

const movesIn = (plies) => Math.ceil(Math.abs(plies) / 2);

function outlook({ chance, plies_to_five: plies }) {
  if (plies) return `${plies > 0 ? "Wins" : "Loses"} in ${movesIn(plies)}`;
  return chance === null ? "" : percent(chance);
}

/** Pairs of a point and its short label. */
export const chanceMarks = (lines) =>
  lines.map(({ line, chance }) => [line[0], chance === null ? "" : Math.round(100 * chance)]);

/** Rows that are there stay, so that a press or the focus on one outlasts the next depth. */
export function showLines(list, lines, size, chosen) {
  while (list.children.length > lines.length) list.lastChild.remove();
  lines.forEach((each, rank) => {
    const parts = ["b", "strong", "small", "span"].map((tag) => html(tag));
    if (!list.children[rank]) list.append(html("button", { value: rank }, parts));
    const row = list.children[rank];
    const [move, ...rest] = each.line;
    const texts = [renamed(move, size), outlook(each), `depth ${each.depth}`, lineText(rest, size)];
    texts.forEach((text, part) => (row.children[part].textContent = text));
    row.setAttribute("aria-pressed", move === chosen);
  });
}
