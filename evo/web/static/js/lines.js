// The best moves of a live analysis, as a table, as marks for the board, and as text.

import { capitalised, html } from "./dom.js";
import { COLOURS, moverAfter } from "./drawing.js";
import { depthOf } from "./findings.js";
import { renamed } from "./rows.js";
import { counted, lineText, percent, solved } from "./words.js";

const movesIn = (plies) => Math.ceil(Math.abs(plies) / 2);

function outlook({ chance, plies_to_five: plies }) {
  if (plies) return `${plies > 0 ? "Wins" : "Loses"} in ${movesIn(plies)}`;
  return chance === null ? "" : percent(chance);
}

function cellsOf(thought, size) {
  const [move, ...rest] = thought.line;
  return [renamed(move, size), outlook(thought), `depth ${thought.depth}`, lineText(rest, size)];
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
    cellsOf(each, size).forEach((text, part) => (row.children[part].textContent = text));
    row.setAttribute("aria-pressed", each.line[0] === chosen);
  });
}

export function settingsOf(search) {
  const { lines, threads, seconds } = search;
  const effort = `${counted(lines.length, "line")} and ${counted(threads, "thread")}`;
  return `Depth ${depthOf(search)} took ${seconds.toFixed(1)} s, with ${effort}.`;
}

/** The findings are comments, so the moves of a game can be pasted back in. */
export function findingsText(position, { lines, deepest, proof }) {
  const { size, rule, setup, moves } = position;
  const stones = (colour) => `${capitalised(colour)} stones: ${lineText(setup[colour], size)}`;
  const notes = [
    `${capitalised(rule)}, ${size} × ${size}, ${moverAfter(position)} to move`,
    ...(setup ? COLOURS.map(stones) : []),
    proof && solved(proof, { size, to_move: moverAfter(position) }),
    deepest && settingsOf(deepest),
    ...lines.map((each) => cellsOf(each, size).join("  ")),
  ];
  return [lineText(moves, size), ...notes.filter(Boolean).map((note) => `# ${note}`)].join("\n");
}
