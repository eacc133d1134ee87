// A reviewed move, as the server gives it, in words.

import { capitalised } from "./dom.js";
import { renamed } from "./rows.js";
import { lineText, percent } from "./words.js";

const MISTAKES = { inaccuracy: "an inaccuracy", blunder: "a blunder", missed_win: "a missed win" };
const VERDICTS = { best: "best", good: "good", ...MISTAKES };

export const isMistake = (move) => move.verdict in MISTAKES;

export const titleOf = ({ number, point, verdict }, size) =>
  `${number}. ${renamed(point, size)} is ${VERDICTS[verdict]}`;

export function commentOn(move, size, showsLine) {
  const { colour, point, best, line, verdict } = move;
  const own = (chance) => percent(colour === "black" ? chance : 1 - chance);
  const played = `${point} leaves ${capitalised(colour)} a chance of ${own(move.black_wins)}.`;
  if (verdict === "best") return renamed(`${played} Nothing better was found.`, size);
  const merit =
    move.black_wins_at_best === move.black_wins
      ? "holds out longer"
      : `keeps ${own(move.black_wins_at_best)}`;
  const better = `${best} ${verdict === "missed_win" ? "wins by force" : merit}`;
  return renamed(`${played} ${better}`, size) + (showsLine ? `: ${lineText(line, size)}.` : ".");
}

export function summaryOf(moves, turningPoint) {
  if (turningPoint) return `The game turned at move ${turningPoint}.`;
  return moves.some(isMistake) ? "No one mistake decided the game." : "No mistake was found.";
}
