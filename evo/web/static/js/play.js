// The play page: a person against a player, two people, or two players to watch.

import { ask, request } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, capitalised, html } from "./dom.js";
import { COLOURS } from "./drawing.js";
import { attempt, frame, shortcuts, showStatus } from "./page.js";
import { hasGenome, nameOf } from "./seat.js";
import { Setup } from "./setup.js";

const WATCHING_PACE = 450; // the least milliseconds between moves
const RULE_NOTES = {
  freestyle: "Five or more in a row win.",
  standard: "Exactly five in a row win.",
  renju: "Five win. Black may not make six, two fours or two open threes.",
};

const board = new Board(byId("board"), attempt(place));
let setup;
let position = emptyPosition(15);
let isPaused = false;
let errand = new AbortController();

/** Whatever the user does next cancels what was under way, so a late answer changes nothing. */
function newErrand() {
  errand.abort();
  errand = new AbortController();
  return errand.signal;
}

const dueToMove = () => position.to_move && !isPaused && setup.player(position.to_move);

/** Show the game after `moves`, then let players move for as long as it is their turn. */
async function goTo(moves) {
  const signal = newErrand();
  let news = "";
  // Leaving a field for the board changes a seat, and that very click must still find it open.
  if (moves !== position.moves) board.show(position);
  try {
    for (;;) {
      position = await ask("position", setup.game(moves), signal);
      setup.remember(moves);
      render(news);
      const player = dueToMove();
      if (!player) return;
      const pace = new Promise((done) => setTimeout(done, setup.isWatching ? WATCHING_PACE : 0));
      const [answer] = await Promise.all([consult(player, signal), pace]);
      news = `${nameOf(player)} played ${answer.move}. ${opinion(answer.thought)}`;
      moves = [...moves, answer.move];
    }
  } catch (error) {
    if (!signal.aborted) {
      isPaused = Boolean(dueToMove());
      render("");
    }
    throw error;
  }
}

function consult(player, signal) {
  const seed = Math.floor(Math.random() * 2 ** 31);
  return ask("move", { ...setup.game(position.moves), ...player, ...setup.budget, seed }, signal);
}

function opinion(thought) {
  if (!thought?.depth) return "";
  const { plies_to_five: plies, score, depth } = thought;
  if (plies) return `It sees a forced ${plies > 0 ? "win" : "loss"}.`;
  return `Score ${score > 0 ? "+" : ""}${score}, looking ${depth} moves ahead.`;
}

function render(detail, hint) {
  const { to_move: mover, winner, verdict, moves } = position;
  const player = dueToMove();
  const isAlone = COLOURS.filter((colour) => setup.player(colour)).length === 1;
  if (player) showStatus(`${capitalised(mover)} is thinking…`, mover);
  else if (mover && isAlone && !isPaused) showStatus("Your move", mover);
  else showStatus(capitalised(verdict ?? "ready"), mover ?? winner);
  board.show(position, { isOpen: Boolean(mover && !player), hint });
  byId("detail").textContent = detail;
  byId("rule-note").textContent = RULE_NOTES[position.rule];
  byId("hint").disabled = !mover || Boolean(player);
  byId("undo").disabled = movesBeforeUndo() < 0;
  byId("save").disabled = !moves.length;
  byId("pause").hidden = !mover || !(setup.isWatching || isPaused);
  byId("pause").textContent = isPaused ? "Go on" : "Pause";
}

async function place(point) {
  const { to_move: mover, forbidden, moves, size } = position;
  const hasChoice = moves.length + forbidden.length < size * size;
  if (mover === "black" && forbidden.includes(point) && hasChoice) {
    throw new Error(`${point} is forbidden to Black.`);
  }
  await goTo([...moves, point]);
}

/** Undo goes back to a person's last move, or by one stone when players have both seats. */
function movesBeforeUndo() {
  const count = position.moves.length - 1;
  return count > -1 && !setup.isWatching && setup.player(COLOURS[count % 2]) ? count - 1 : count;
}

/** The adviser is an agent at the table, the one to move first, or else the shipped champion. */
async function hint() {
  const seated = [position.to_move, ...COLOURS].map((colour) => setup.player(colour));
  const adviser = seated.find(hasGenome) ?? { player: "champion" };
  render(`Asking ${nameOf(adviser)}…`);
  const answer = await consult(adviser, newErrand());
  const advice = `${nameOf(adviser)} would play ${answer.move}. ${opinion(answer.thought)}`;
  render(`${advice} Red is where it looks first.`, answer);
}

async function save() {
  const [black, white] = COLOURS.map((colour) => nameOf(setup.player(colour)));
  const response = await request("sgf", { ...setup.game(position.moves), black, white });
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: "game.sgf" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function resume(moves, pause = false) {
  isPaused = pause;
  return goTo(moves);
}

frame("Play");
board.show(position);
attempt(async () => {
  setup = new Setup(await ask("players"));
  const undo = () => resume(position.moves.slice(0, movesBeforeUndo()), setup.isWatching);
  byId("hint").onclick = attempt(hint);
  byId("save").onclick = attempt(save);
  byId("undo").onclick = attempt(undo);
  byId("pause").onclick = attempt(() => resume(position.moves, !isPaused));
  byId("new").onclick = byId("rule").onchange = byId("size").onchange = attempt(() => resume([]));
  byId("new").addEventListener("click", () => board.focus());
  for (const colour of COLOURS) byId(colour).onchange = attempt(() => resume(position.moves));
  byId("thinking").onchange = () => setup.remember(position.moves);
  shortcuts({ h: "hint", u: "undo", p: "pause" });
  board.focus();
  await goTo(setup.firstMoves);
})();
