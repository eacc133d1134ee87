// The play page's heading and buttons.

import { byId, capitalised, reveal, showStatus } from "./dom.js";
import { COLOURS } from "./drawing.js";
import { boardOf, isWatched, playerDue, recordOf, undone } from "./game.js";
import { linkTo } from "./memory.js";
import { renamed } from "./rows.js";
import { bargainOf } from "./swap2.js";

export const CHOICES = [...COLOURS, "add"];

let revealed = null; // the id of what last came into view

/** While actions wait, the buttons stay live: what is pressed then is done in its turn. */
export function showPanel(game, position, { detail, hasHint, isBusy, isBlocked }) {
  const isOver = !position.to_move;
  const isWaiting = !isOver && game.isPaused && Boolean(playerDue(game));
  const isRunning = !isOver && isWatched(game) && !game.isPaused;
  const options = playerDue(game) ? [] : (bargainOf(game)?.options ?? []);
  showStatus(...(isBlocked ? ["Check the seats"] : heading(game, position)));
  byId("detail").textContent = detail || (isWaiting ? "Paused: the players wait for you." : "");
  byId("hint").disabled = !isBusy && (isOver || isRunning);
  byId("undo").disabled = !isBusy && !undone(game);
  byId("save").disabled = !isBusy && !game.moves.length && !game.setup;
  byId("analyse").href = linkTo("analysis.html", boardOf(game));
  const { black, white, thinking } = game;
  const seats = { black, white, thinking };
  byId("review").href = linkTo("review.html", { ...recordOf(game), seats });
  byId("review").hidden = !game.moves.length;
  byId("review").classList.toggle("primary", isOver);
  byId("pause").hidden = !isWaiting && !isRunning;
  byId("pause").textContent = game.isPaused ? "Go on" : "Pause";
  byId("bring-back").hidden = !game.replaced;
  byId("choices").hidden = !options.length;
  for (const choice of CHOICES) byId(`choose-${choice}`).hidden = !options.includes(choice);
  // On a phone the panel may have been scrolled away, to the settings below it.
  const wanted = (hasHint && "detail") || (options.length && "choices") || (isOver && "status");
  if (wanted && wanted !== revealed) reveal(byId("status"), byId(wanted));
  revealed = wanted;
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
