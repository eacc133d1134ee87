// A reviewed move, as the server gives it, in words.

import { capitalised } from "./dom.js";
import { renamed } from "./rows.js";
import { lineText, percent } from "./words.js";

const MISTAKES = { inaccuracy: "an inaccuracy", blunder: "a blunder", missed_win: "a missed win" };
const DECIDED = { slower_win: "a slower win", already_lost: "too late: the game was lost" };
const SOUND = { best: "best", good: "good", opening: "part of the opening" };
const VERDICTS = { ...SOUND, ...DECIDED, ...MISTAKES };

export const isMistake = (move) => move.verdict in MISTAKES;

export const titleOf = ({ number, point, verdict }, size) =>
  `${number}. ${renamed(point, size)} is ${VERDICTS[verdict]}`;

export function commentOn(move, size, showsLine) {
  const { colour, point, best, line, verdict } = move;
  const own = (chance) => percent(colour === "black" ? chance : 1 - chance);
  const played = `${point} leaves ${capitalised(colour)} a chance of ${own(move.black_wins)}.`;
  const nothing = move.was_lost ? "The game was already lost." : "Nothing better was found.";
  if (verdict === "opening") return renamed(`${played} It was set before play began.`, size);
  if (best === point) return renamed(`${played} ${nothing}`, size);
  const moves = move.moves_off ? `${move.moves_off} move${move.moves_off > 1 ? "s" : ""} ` : "";
  const pace = verdict === "slower_win" ? `wins ${moves}sooner` : `holds out ${moves}longer`;
  const isDecided = move.black_wins_at_best === move.black_wins;
  const merit = isDecided ? pace : `keeps ${own(move.black_wins_at_best)}`;
  const better = `${best} ${verdict === "missed_win" ? "wins by force" : merit}`;
  return renamed(`${played} ${better}`, size) + (showsLine ? `: ${lineText(line, size)}.` : ".");
}
