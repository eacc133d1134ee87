// What players and the solver have found, in words.

import { capitalised } from "./dom.js";
import { renamed } from "./rows.js";

export const percent = (chance) => `${Math.round(100 * chance)}%`;

export const lineText = (line, size) => renamed(line.join(" "), size);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** What a player's answer for `colour` comes to, with its verb in the `past` tense or as advice. */
export function told({ move, thought, stones, takes, resigns }, colour, size, past) {
  const [plays, places, take] = past
    ? ["played", "placed", "took"]
    : ["would play", "would place", "would take"];
  if (resigns) return "resigned.";
  if (takes) return `${take} ${capitalised(takes)}.`;
  if (stones) return `${places} ${renamed(stones.join(", "), size)}.`;
  const expects = !past && thought?.line.length > 1;
  const line = expects ? ` It expects ${lineText(thought.line, size)}.` : "";
  return `${plays} ${renamed(move, size)}. ${opinion(thought, colour)}${line}`;
}

export function solved({ win, line, by_fours: isByFours }, { to_move: mover, size }) {
  const attacker = capitalised(mover);
  if (win === null) return "Undecided: the time ran out.";
  if (!win) return `${attacker} has no win by fours and threes. A quieter win may still exist.`;
  return `${attacker} wins by ${isByFours ? "fours" : "fours and threes"}: ${lineText(line, size)}.`;
}

function opinion(thought, colour) {
  if (thought?.chance == null) return "";
  const { plies_to_five: plies, chance, depth } = thought;
  const [own, other] = colour === "black" ? ["Black", "White"] : ["White", "Black"];
  if (plies) return `It sees a forced win for ${plies > 0 ? own : other}.`;
  const sight = `looking ${counted(depth, "move")} ahead`;
  return `${own}'s chance of winning is ${percent(chance)}, ${sight}.`;
}
