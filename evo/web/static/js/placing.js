// Editing a position, which is a game as the server takes it: { size, rule, setup, moves }.

import { COLOURS, moverAfter, ownersOf } from "./drawing.js";

export const cleared = (position) => ({ ...position, setup: null, moves: [] });

/** A click places a stone of `colour`, or else the next move. On a stone, it lifts or turns it. */
export function withClick(position, point, colour) {
  const { moves } = position;
  const owners = ownersOf(position);
  if (!colour && !owners.has(point)) return { ...position, moves: [...moves, point] };
  if (!colour && point === moves.at(-1)) return { ...position, moves: moves.slice(0, -1) };
  if (colour && owners.get(point) !== colour) owners.set(point, colour);
  else owners.delete(point);
  return setUp(position, owners, moverAfter(position));
}

export const withMover = (position, mover) => setUp(position, ownersOf(position), mover);

/** The name under which the server reads pasted text, since a suffix chooses the format. */
export function nameForText(text) {
  if (/\(\s*;/.test(text)) return "pasted.sgf";
  return /^\s*piskvorky/i.test(text) ? "pasted.psq" : "pasted.txt";
}

function setUp(position, owners, mover) {
  const own = (colour) => [...owners.keys()].filter((point) => owners.get(point) === colour);
  const stones = Object.fromEntries(COLOURS.map((colour) => [colour, own(colour)]));
  return { ...position, setup: { ...stones, to_move: mover }, moves: [] };
}
