// Swap2. Whoever sits at Black places three stones. The other takes a colour, or adds two stones
// and leaves that choice to the first. If a colour is taken from across the table, the seats swap.

import { COLOURS } from "./drawing.js";
import { nameOf } from "./seat.js";

const OFFER = 3;
const COUNTER_OFFER = 5;

const stonesDue = ({ choices }) => (choices[0] === "add" ? COUNTER_OFFER : OFFER);
export const stonesBargained = (game) =>
  game.opening === "swap2" ? Math.min(stonesDue(game), game.moves.length) : 0;
const isSettled = ({ choices }) => COLOURS.includes(choices.at(-1));
const swapped = (game) => ({ ...game, black: game.white, white: game.black });

/** The seat that is to act and its options, or else the stones left to place. Null once settled. */
export function bargainOf(game) {
  if (game.opening !== "swap2" || isSettled(game)) return null;
  const count = game.moves.length;
  const stonesLeft = stonesDue(game) - count;
  return {
    seat: count >= OFFER && count < COUNTER_OFFER ? "white" : "black",
    stonesLeft,
    options: stonesLeft ? [] : [...COLOURS, ...(count === OFFER ? ["add"] : [])],
  };
}

export function withChoice(game, choice) {
  const chosen = { ...game, choices: [...game.choices, choice] };
  if (choice === "add") return chosen;
  const { seat } = bargainOf(game);
  const placers = (from, to, sitter) =>
    [...new Set(game.placers.slice(from, to).filter(Boolean))].join(" and ") || nameOf(sitter);
  const deeds = [
    `${placers(0, OFFER, game.black)} opened`,
    game.choices.length && `${placers(OFFER, COUNTER_OFFER, game.white)} added two stones`,
    `${nameOf(game[seat])} took ${choice}`,
  ];
  chosen.comment = `Swap2: ${deeds.filter(Boolean).join("; ")}.`;
  return choice === seat ? chosen : swapped(chosen);
}

/** Who placed them is noted now, since the seats may change before a colour is taken. */
export function withStones(game, stones, player) {
  const earlier = game.moves.map((_, ply) => game.placers[ply] ?? null);
  const placers = [...earlier, ...stones.map(() => nameOf(player))];
  return { ...game, moves: [...game.moves, ...stones], placers };
}

/** The game before its last choice, or null if a stone was placed since. */
export function withoutChoice(game) {
  const choice = game.choices.at(-1);
  if (!choice || game.moves.length > (choice === "add" ? OFFER : stonesDue(game))) return null;
  const open = { ...game, choices: game.choices.slice(0, -1), comment: "" };
  return choice === "add" || choice === bargainOf(open).seat ? open : swapped(open);
}

/** A player's answer, as the server gives it. */
export function withAnswer(game, { stones, takes }, player) {
  if (takes) return withChoice(game, takes);
  const next = withStones(game, stones, player);
  return { ...next, choices: next.moves.length > OFFER ? ["add"] : [] };
}
