// The parts of a board's picture. One unit is one cell, and the point a1 lies at 0, 0.

import { svg } from "./dom.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const STONE = 0.46;
const LABEL_DISTANCE = 0.78;
const STONE_SHADES = { black: ["#63676f", "#121316"], white: ["#ffffff", "#d9d6cd"] };

export const COLOURS = ["black", "white"];
export const MARGIN = 1.15;

export const pointName = (x, y) => `${LETTERS[x]}${y + 1}`;
export const coordinates = (point) => [LETTERS.indexOf(point[0]), point.slice(1) - 1];

/** The colour to move after so many of the moves, which may follow a puzzle's stones. */
export const moverAfter = ({ setup, moves }, count = moves.length) =>
  COLOURS[(count + (setup?.to_move === "white")) % 2];

/** Each stone's colour, by its point. */
export function ownersOf(position) {
  const { setup, moves } = position;
  const setUp = COLOURS.flatMap((colour) => (setup?.[colour] ?? []).map((at) => [at, colour]));
  const played = moves.map((point, ply) => [point, moverAfter(position, ply)]);
  return new Map([...setUp, ...played]);
}

export function disc(point, r, attributes) {
  const [cx, cy] = coordinates(point);
  return svg("circle", { cx, cy, r, ...attributes });
}

export const stone = (point, colour, kind = `stone ${colour}`) =>
  disc(point, STONE, { class: kind, fill: `url(#${colour}-stone)` });

export const ring = (point, kind = "ring") => disc(point, STONE, { class: kind });

export function emptyBoard(size, rowsGoUp) {
  const last = size - 1;
  const lines = [...Array(size).keys()];
  const label = (x, y, text) => svg("text", { x, y, class: "label" }, text);
  return [
    svg("defs", {}, COLOURS.map(shading)),
    svg("path", { class: "grid", d: lines.map((n) => `M0 ${n}h${last}M${n} 0v${last}`).join("") }),
    starPoints(size).map((point) => disc(point, 0.1, { class: "star" })),
    [-LABEL_DISTANCE, last + LABEL_DISTANCE].map((edge) =>
      lines.map((n) => [label(n, edge, LETTERS[n]), label(edge, n, rowsGoUp ? size - n : n + 1)]),
    ),
  ];
}

/** An unseen square over each point, to take clicks. */
export function targets(size) {
  const lines = [...Array(size).keys()];
  const square = (x, y) =>
    svg("rect", { x: x - 0.5, y: y - 0.5, width: 1, height: 1, "data-point": pointName(x, y) });
  return lines.map((y) => lines.map((x) => square(x, y)));
}

export function stones(position, isNumbered) {
  const { moves, line, forbidden } = position;
  const owners = [...ownersOf(position)];
  return [
    owners.map(([at]) => disc(at, STONE, { class: "shadow", transform: "translate(.04 .06)" })),
    owners.map(([at, colour]) => stone(at, colour)),
    forbidden.map(cross),
    isNumbered
      ? [line.map((point) => ring(point, "five")), numbers(position)]
      : [strike(line), moves.slice(-1).map((point) => disc(point, 0.13, { class: "last" }))],
  ];
}

/** An agent's priorities in red, and a ring on the move that its search chose. */
export function advice({ move, thought }) {
  const spots = Object.entries(thought.heat).map(([point, heat]) => {
    const strength = Math.sqrt(heat); // a few threats would outshine all else
    return disc(point, 0.14 + 0.26 * strength, { class: "heat", opacity: 0.15 + 0.7 * heat });
  });
  return [spots, ring(move)];
}

/** Moves yet to be played, as pale numbered stones with a ring on the first. */
export function variation(position, points) {
  const marks = points.map((point, ply) => {
    const [x, y] = coordinates(point);
    const colour = moverAfter(position, position.moves.length + ply);
    const number = svg("text", { x, y, class: `number on-${colour}` }, ply + 1);
    return svg("g", { class: "variation" }, stone(point, colour, "pale"), number);
  });
  return [marks, points.slice(0, 1).map((point) => ring(point))];
}

export function chance([point, figure], rank) {
  const [x, y] = coordinates(point);
  const parts = [disc(point, STONE), svg("text", { x, y, class: "number" }, figure)];
  return svg("g", { class: rank ? "chance" : "chance best" }, parts);
}

function shading(colour) {
  const stops = STONE_SHADES[colour].map((shade, offset) =>
    svg("stop", { offset, "stop-color": shade }),
  );
  return svg("radialGradient", { id: `${colour}-stone`, cx: 0.35, cy: 0.3, r: 0.7 }, stops);
}

function starPoints(size) {
  const lines = size >= 11 ? [3, size - 4] : [];
  const centre = size % 2 ? [pointName((size - 1) / 2, (size - 1) / 2)] : [];
  return [...centre, ...lines.flatMap((x) => lines.map((y) => pointName(x, y)))];
}

function numbers(position) {
  const { moves } = position;
  return moves.map((point, ply) => {
    const [x, y] = coordinates(point);
    const ink = ply === moves.length - 1 ? "last" : `on-${moverAfter(position, ply)}`;
    return svg("text", { x, y, class: `number ${ink}` }, ply + 1);
  });
}

function cross(point) {
  const d = `M${coordinates(point)}m-.2 -.2l.4 .4m0 -.4l-.4 .4`;
  return svg("path", { class: "forbidden", d });
}

function strike(line) {
  return line.length ? svg("polyline", { class: "five", points: line.map(coordinates) }) : [];
}
