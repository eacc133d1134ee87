// Swap2. Whoever sits at Black places three stones. The other takes a colour, or adds two stones
// and leaves that choice to the first. If a colour is taken from across the table, the seats swap.

import { COLOURS } from "./drawing.js";
import { nameOf } from "./seat.js";

const OFFER = 3;
const COUNTER_OFFER = 5;

const stonesDue = ({ choices }) => (choices[0] === "add" ? COUNTER_OFFER : OFFER);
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
  const [first, second] = [nameOf(game.black), nameOf(game.white)];
  const chooser = game.choices.length ? `${second} added two stones; ${first}` : second;
  chosen.comment = `Swap2: ${first} opened; ${chooser} took ${choice}.`;
  return choice === bargainOf(game).seat ? chosen : swapped(chosen);
}

/** The game before its last choice, or null if a stone was placed since. */
export function withoutChoice(game) {
  const choice = game.choices.at(-1);
  if (!choice || game.moves.length > (choice === "add" ? OFFER : stonesDue(game))) return null;
  const open = { ...game, choices: game.choices.slice(0, -1), comment: "" };
  return choice === "add" || choice === bargainOf(open).seat ? open : swapped(open);
}

/** A player's answer, as the server gives it. It may overrule an "add" that has no stone yet. */
export function withAnswer(game, { stones, takes }) {
  const open = game.moves.length === OFFER ? { ...game, choices: [] } : game;
  if (takes) return withChoice(open, takes);
  const moves = [...game.moves, ...stones];
  return { ...open, moves, choices: moves.length > OFFER ? ["add"] : [] };
}
