// The play page's heading and buttons, and the words for what players think.

import { byId, capitalised } from "./dom.js";
import { COLOURS } from "./drawing.js";
import { isWatched, playerDue, undone } from "./game.js";
import { showStatus } from "./page.js";
import { renamed } from "./rows.js";
import { bargainOf } from "./swap2.js";

export const CHOICES = [...COLOURS, "add"];

/** While actions wait, the buttons stay live: what is pressed then is done in its turn. */
export function showPanel(game, position, { detail, isBusy, isBlocked }) {
  const isOver = !position.to_move;
  const isWaiting = !isOver && game.isPaused && Boolean(playerDue(game));
  const isRunning = !isOver && isWatched(game) && !game.isPaused;
  const options = playerDue(game) ? [] : (bargainOf(game)?.options ?? []);
  showStatus(...(isBlocked ? ["Check the seats"] : heading(game, position)));
  byId("detail").textContent = detail || (isWaiting ? "Paused: the players wait for you." : "");
  byId("hint").disabled = !isBusy && (isOver || isRunning);
  byId("undo").disabled = !isBusy && !undone(game);
  byId("save").disabled = !isBusy && !game.moves.length && !game.setup;
  byId("pause").hidden = !isWaiting && !isRunning;
  byId("pause").textContent = game.isPaused ? "Go on" : "Pause";
  byId("bring-back").hidden = !game.replaced;
  byId("choices").hidden = !options.length;
  for (const choice of CHOICES) byId(`choose-${choice}`).hidden = !options.includes(choice);
}

/** What a player's answer comes to, with its verb in the `past` tense or as advice. */
export function told({ move, thought, stones, takes }, size, past) {
  const [plays, places, take] = past
    ? ["played", "placed", "took"]
    : ["would play", "would place", "would take"];
  if (takes) return `${take} ${capitalised(takes)}.`;
  if (stones) return `${places} ${renamed(stones.join(", "), size)}.`;
  return `${plays} ${renamed(move, size)}. ${opinion(thought)}`;
}

function heading(game, { to_move: mover, winner, verdict }) {
  const bargain = bargainOf(game);
  const isAlone = COLOURS.filter((colour) => game[colour]).length === 1;
  const plain = [capitalised(renamed(verdict, game.size)), mover ?? winner];
  if (!mover || (playerDue(game) && game.isPaused)) return plain;
  if (playerDue(game)) {
    return bargain ? ["Weighing the opening…"] : [`${capitalised(mover)} is thinking…`, mover];
  }
  if (!bargain) return isAlone ? ["Your move", mover] : plain;
  if (!bargain.stonesLeft) return ["Choose a colour"];
  const count = game.moves.length;
  return [`Place stone ${count + 1} of ${count + bargain.stonesLeft}`, mover];
}

function opinion(thought) {
  if (!thought?.depth) return "";
  const { plies_to_five: plies, score, depth } = thought;
  if (plies) return `It sees a forced ${plies > 0 ? "win" : "loss"}.`;
  return `Score ${score > 0 ? "+" : ""}${score}, looking ${depth} moves ahead.`;
}
