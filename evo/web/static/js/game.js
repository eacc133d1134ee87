// The play page's game: one plain value, from which every control is drawn, and what changes it.

import { COLOURS, moverAfter } from "./drawing.js";
import { nameOf } from "./seat.js";
import { bargainOf, stonesBargained, withAnswer, withoutChoice, withStones } from "./swap2.js";

const LONGEST_NAME = 1000;
const TRAINED = ["size", "rule"];
const FEW_STONES = 3; // as many as a player opens with
const UNPLAYED = {
  setup: null, // a puzzle's stones
  moves: [],
  authors: [], // for each move, the name of who made it, if that is known
  choices: [], // those made in Swap2
  placers: [], // and who placed each of its stones, which are no moves for a colour
  setStones: 0, // how many first moves a record's opening gave
  comment: "",
  resigned: false, // whether the side to move has
  resigner: null, // and the name of who did so, who may never have moved
};

export const FIRST_GAME = {
  ...UNPLAYED,
  size: 15,
  rule: "freestyle",
  opening: "free",
  fixed: [], // "size" and "rule", once the person has chosen them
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
  const opening = stonesBargained(game) || game.setStones;
  return { ...boardOf(game), black, white, comment, result, resigned, opening };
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
  if (bargainOf(game)) return withStones(game, [point], player);
  const authors = [...game.moves.map((_, ply) => game.authors[ply] ?? null), nameOf(player)];
  return { ...game, moves: [...game.moves, point], authors };
}

/** A player's answer, as the server gives it. */
export function withDeed(game, answer, player) {
  if (answer.resigns) return { ...game, resigned: true, resigner: nameOf(player) };
  return answer.move ? withMove(game, answer.move, player) : withAnswer(game, answer, player);
}

/** A player that would move at once waits, since the other seat may be about to change too. */
export const withSeat = (game, colour, player) => ({ ...game, [colour]: player, isPaused: true });

/** A pause holds back a player, so it ends when it is a person's turn. */
export const withoutIdlePause = (game) => (playerDue(game) ? game : { ...game, isPaused: false });

export const restarted = (game) => replacing(game, { ...game, ...UNPLAYED, isPaused: false });

/** A new game with another board, rule or opening. Two players wait, since more may change. */
export function withSetting(game, key, value) {
  const fixed = TRAINED.filter((each) => each === key || game.fixed.includes(each));
  return { ...restarted(game), [key]: value, fixed, isPaused: isWatched(game) };
}

/** An empty board takes the size and the rule of the `runs` that sit at it, where they agree. */
export function suitedTo(game, runs) {
  if (game.moves.length || game.setup || !runs.length) return game;
  const [first, second = first] = runs;
  const keys = TRAINED.filter((key) => !game.fixed.includes(key) && first[key] === second[key]);
  return { ...game, ...Object.fromEntries(keys.map((key) => [key, first[key]])) };
}

/** A link's game. A size or rule that it states against a run's own counts as chosen. */
export function linkedTo(linked, runs) {
  const isChosen = (key) => key in linked && runs.some((run) => run[key] !== linked[key]);
  return suitedTo({ ...FIRST_GAME, ...linked, fixed: TRAINED.filter(isChosen) }, runs);
}

/** `next`, from which `game` can be brought back. If nobody has played it, its forerunner can. */
export function replacing(game, next) {
  const kept = isPlayed(game) ? { ...game, replaced: null } : game.replaced?.game;
  return { ...next, replaced: kept ? { game: kept, at: next.moves.length } : null };
}

/** A player waits for "Go on", since it may have been seated after the last move was made. */
export function broughtBack(game) {
  const replaced = isPlayed(game) ? { game: { ...game, replaced: null }, at: 0 } : null;
  return { ...game.replaced.game, isPaused: true, replaced };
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

/** The few stones that players put down by themselves must not cost the game before. */
function isPlayed(game) {
  const { moves, authors, placers, replaced } = game;
  if (!replaced) return moves.length > 1 || Boolean(takenBack(game));
  const makers = moves.map((_, ply) => authors[ply] ?? placers[ply]).slice(replaced.at);
  return makers.length > FEW_STONES || makers.includes(nameOf(null));
}

function takenBack(game) {
  const earlier = beforeLastTurn(game);
  return earlier?.moves.length >= (game.replaced?.at ?? 0) ? earlier : null;
}

/** Before a person's last turn, or before any turn when players have both seats. */
function beforeLastTurn(game) {
  const { moves, authors } = game;
  if (!moves.length) return null;
  const count = moves.length - 1;
  const setStones = Math.min(game.setStones, count);
  const shorter = { moves: moves.slice(0, count), authors: authors.slice(0, count), setStones };
  const earlier = { ...(withoutChoice(game) ?? { ...game, ...shorter }), resigned: false };
  return isWatched(earlier) || !playerDue(earlier) ? earlier : beforeLastTurn(earlier);
}
