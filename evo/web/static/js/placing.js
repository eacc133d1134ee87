// Editing a position, which is a game as the server takes it: { size, rule, setup, moves }.
// One that has been stepped back also has the moves that lie `ahead`.

import { COLOURS, moverAfter, ownersOf } from "./drawing.js";

export const cleared = (position) => ({ ...position, setup: null, moves: [], ahead: [] });

/** A click places a stone of `colour`, or else the next move. On a stone, it lifts or turns it. */
export function withClick(position, point, colour) {
  const { moves } = position;
  const owners = ownersOf(position);
  if (!colour && point === position.ahead?.[0]) return steppedTo(position, moves.length + 1);
  if (!colour && point === moves.at(-1)) return steppedTo(position, moves.length - 1);
  if (!colour && !owners.has(point)) return { ...position, moves: [...moves, point], ahead: [] };
  if (colour && owners.get(point) !== colour) owners.set(point, colour);
  else owners.delete(point);
  return setUp(position, owners, moverAfter(position));
}

export const withMover = (position, mover) => setUp(position, ownersOf(position), mover);

/** The same game after `count` of its moves. */
export function steppedTo(position, count) {
  const line = [...position.moves, ...(position.ahead ?? [])];
  const at = Math.max(count, 0);
  return { ...position, moves: line.slice(0, at), ahead: line.slice(at) };
}

function setUp(position, owners, mover) {
  const own = (colour) => [...owners.keys()].filter((point) => owners.get(point) === colour);
  const stones = Object.fromEntries(COLOURS.map((colour) => [colour, own(colour)]));
  return { ...position, setup: { ...stones, to_move: mover }, moves: [], ahead: [] };
}
