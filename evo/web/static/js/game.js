// The play page's game: one plain value, from which every control is drawn, and what changes it.

import { COLOURS, moverAfter } from "./drawing.js";
import { nameOf } from "./seat.js";
import { bargainOf, withAnswer, withoutChoice } from "./swap2.js";

const LONGEST_NAME = 1000;
const UNPLAYED = {
  setup: null, // a puzzle's stones
  moves: [],
  authors: [], // for each move, the name of who made it, if that is known
  choices: [], // those made in Swap2
  comment: "",
  resigned: false, // whether the side to move has
  resigner: null, // and the name of who did so, who may never have moved
};

export const FIRST_GAME = {
  ...UNPLAYED,
  size: 15,
  rule: "freestyle",
  opening: "free",
  thinking: "for half a second",
  black: null,
  white: { player: "champion" },
  isPaused: false,
  replaced: null, // the game whose place this one took, and at how many moves
};

/** What the server needs to know of it. */
export const boardOf = ({ size, rule, setup, moves }) => ({ size, rule, setup, moves });

/** With who played it and how it ended, for saving or review. */
export function recordOf(game) {
  const [black, white] = COLOURS.map((colour) => creditFor(game, colour));
  const { comment, resigned } = game;
  const result = resigned ? lastMover(game) : null;
  return { ...boardOf(game), black, white, comment, result, resigned };
}

/** The server's view of the board, with a resignation added. */
export function standing(game, position) {
  if (!game.resigned) return position;
  const verdict = `${lastMover(game)} wins by resignation`;
  return { ...position, to_move: null, winner: lastMover(game), verdict };
}

const lastMover = (game) => moverAfter(game, game.moves.length + 1);

export const isWatched = (game) => COLOURS.every((colour) => game[colour]);

/** Who is to act, if the game is not over; null for a person. */
export const playerDue = (game) => game[bargainOf(game)?.seat ?? moverAfter(game)];

export function withMove(game, point, player) {
  const author = bargainOf(game) ? null : nameOf(player);
  const authors = [...game.moves.map((_, ply) => game.authors[ply] ?? null), author];
  return { ...game, moves: [...game.moves, point], authors };
}

/** A player's answer, as the server gives it. */
export function withDeed(game, answer, player) {
  if (answer.resigns) return { ...game, resigned: true, resigner: nameOf(player) };
  return answer.move ? withMove(game, answer.move, player) : withAnswer(game, answer);
}

/** A player that would move at once waits, since the other seat may be about to change too. */
export const withSeat = (game, colour, player) => ({ ...game, [colour]: player, isPaused: true });

/** A pause holds back a player, so it ends when it is a person's turn. */
export const withoutIdlePause = (game) => (playerDue(game) ? game : { ...game, isPaused: false });

export const restarted = (game, settings) => replacing(game, { ...game, ...UNPLAYED, ...settings });

/** `next`, from which `game` can be brought back. If nobody has played it, its forerunner can. */
export function replacing(game, next) {
  const kept = takenBack(game) ? { ...game, replaced: null } : game.replaced?.game;
  return { ...next, replaced: kept ? { game: kept, at: next.moves.length } : null };
}

export function broughtBack(game) {
  const last = game.replaced.game;
  const replaced = takenBack(game) && { game: { ...game, replaced: null }, at: 0 };
  return { ...last, isPaused: isWatched(last), replaced };
}

/** Undo takes back a move made in this game, or else the change of game, or else an older move. */
export function undone(game) {
  if (!takenBack(game) && game.replaced) return broughtBack(game);
  const earlier = beforeLastTurn(game);
  return earlier && { ...earlier, isPaused: isWatched(earlier) };
}

/** Everyone who moved or resigned for this colour, or else whoever sits there. */
function creditFor(game, colour) {
  const authors = game.authors.filter((name, ply) => name && moverAfter(game, ply) === colour);
  if (game.resigned && game.resigner && moverAfter(game) === colour) authors.push(game.resigner);
  return ([...new Set(authors)].join(" and ") || nameOf(game[colour])).slice(0, LONGEST_NAME);
}

function takenBack(game) {
  const earlier = beforeLastTurn(game);
  return earlier?.moves.length >= (game.replaced?.at ?? 0) ? earlier : null;
}

/** Before a person's last turn, or before any turn when players have both seats. */
function beforeLastTurn(game) {
  const { moves, authors } = game;
  if (!moves.length) return null;
  const shorter = { moves: moves.slice(0, -1), authors: authors.slice(0, moves.length - 1) };
  const earlier = { ...(withoutChoice(game) ?? { ...game, ...shorter }), resigned: false };
  return isWatched(earlier) || !playerDue(earlier) ? earlier : beforeLastTurn(earlier);
}
