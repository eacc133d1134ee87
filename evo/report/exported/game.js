// The exported page: a person against the agent, or the agent against the TG bot.

import { Board, emptyPosition } from "./board.js";
import { chart, generationAxis, linearAxis } from "./chart.js";
import { byId, download, html, option, showStatus } from "./dom.js";
import { COLOURS, coordinates, moverAfter } from "./drawing.js";
import { start } from "./machine.js";
import { guardDoubleClicks, shortcuts } from "./presses.js";

const WATCHING_PACE = 450; // the least milliseconds between moves

const agent = JSON.parse(byId("agent").textContent);
const board = new Board(byId("board"), onPoint);
let machine;
let game; // { players, opening, isPaused }. A player is "You", "The agent" or a TG bot's name
let position; // as the board draws it, with the referee's verdict
let hint = null; // a point, or true while one is wanted
let isThinking = false;

const outcome = () => agent.outcomes[position.verdict];
const playerAfter = (count) => game.players[count % 2];
const playerDue = () => (outcome() ? null : playerAfter(position.moves.length));
const isWatched = () => !game.players.includes("You");
const tell = (text) => (byId("detail").textContent = text);

function goTo(moves) {
  [position, hint] = [{ size: agent.size, ...machine.referee.judge(moves) }, null];
  tell("");
  render();
  think();
}

function newGame() {
  const opponent = byId("opponent").value;
  const players = [opponent, "The agent"];
  if (byId("colour").value === "white") players.reverse();
  // Neither the agent nor the bot leaves anything to chance, so their games differ by the opening.
  const drawn = agent.openings[Math.floor(Math.random() * agent.openings.length)];
  game = { players, opening: opponent === "You" ? [] : drawn, isPaused: false };
  board.forgetAim();
  goTo(game.opening);
}

function onPoint(point) {
  const { moves, forbidden, size } = position;
  const hasChoice = moves.length + forbidden.length < size * size;
  if (moverAfter(position) === "black" && forbidden.includes(point) && hasChoice) {
    tell(`${point} is forbidden to Black.`);
  } else goTo([...moves, point]);
}

/** How many moves stood before the person's last one, or the last of a watched game; or -1. */
function undoneLength() {
  const isUndone = (_, ply) =>
    ply >= game.opening.length && (isWatched() || playerAfter(ply) === "You");
  return position.moves.findLastIndex(isUndone);
}

function undo() {
  game.isPaused = isWatched();
  goTo(position.moves.slice(0, undoneLength()));
}

/** Only one search runs at a time. Its answer is dropped if the game has changed meanwhile. */
async function think() {
  if (isThinking) return;
  isThinking = true;
  while (playerDue() && (playerDue() === "You" ? hint === true : !game.isPaused)) {
    const [asked, player] = [position, playerDue()];
    const limits = agent.bots[player] ?? agent.strengths[byId("strength").value];
    const pace = new Promise((done) => setTimeout(done, isWatched() ? WATCHING_PACE : 0));
    const [answer] = await Promise.all([machine.choose(asked.moves, limits), pace]);
    if (position !== asked || game.isPaused) continue;
    if (player !== "You") {
      goTo([...asked.moves, answer.move]);
      tell(`${player} played ${answer.move}. ${outcome() ? "" : opinion(answer)}`);
    } else {
      hint = answer.move;
      tell(`The agent would play ${hint}. ${opinion(answer)}`);
      render();
    }
  }
  isThinking = false;
}

function opinion({ score, depth }) {
  if (Math.abs(score) >= agent.proven) return `It sees a forced ${score > 0 ? "win" : "loss"}.`;
  return depth > 1 ? `It looked ${depth} moves ahead.` : "";
}

function heading() {
  if (outcome() === "draw") return "A draw";
  const winner = game.players[COLOURS.indexOf(outcome())];
  const how = position.line.length ? "" : " by a forbidden move";
  if (winner) return `${winner} ${winner === "You" ? "win" : "wins"}${how}`;
  if (game.isPaused) return "Paused";
  return playerDue() === "You" ? "Your move" : `${playerDue()} is thinking…`;
}

function render() {
  const [isOpen, focused] = [playerDue() === "You", document.activeElement];
  const forbidden = outcome() ? [] : position.forbidden;
  board.show({ ...position, forbidden }, { isOpen, rings: hint?.length ? [[hint]] : [] });
  showStatus(heading(), outcome() ?? moverAfter(position));
  byId("hint").hidden = isWatched();
  byId("hint").disabled = !isOpen;
  byId("pause").hidden = !isWatched();
  byId("pause").disabled = Boolean(outcome());
  byId("pause").textContent = game.isPaused ? "Go on" : "Pause";
  byId("undo").disabled = undoneLength() < 0;
  byId("save").disabled = !position.moves.length;
  if (focused.matches("[hidden], :disabled")) board.focus();
}

function sgf() {
  const letters = (point) => String.fromCharCode(...coordinates(point).map((line) => 97 + line));
  const moves = position.moves.map((point, ply) => `;${"BW"[ply % 2]}[${letters(point)}]`);
  return `${agent.sgfHeads[[...game.players, position.verdict]]}\n${moves.join("")})\n`;
}

function listen() {
  const onClick = {
    hint: () => {
      hint = true;
      tell("Looking for a hint…");
      think();
    },
    pause: () => {
      game.isPaused = !game.isPaused;
      goTo(position.moves);
    },
    new: () => {
      board.present();
      newGame();
    },
    save: () => download("game.sgf", new Blob([sgf()], { type: "application/x-go-sgf" })),
    undo,
  };
  for (const [id, handler] of Object.entries(onClick)) byId(id).onclick = handler;
  // A choice of side takes effect at once only if that throws away no move of the person's.
  byId("opponent").onchange = byId("colour").onchange = () => {
    if (isWatched() || outcome() || undoneLength() < 0) newGame();
    else tell("Press New game to begin with that.");
  };
  shortcuts({ h: "hint", u: "undo", p: "pause" });
  guardDoubleClicks();
}

function describe() {
  const { name, summary, scores, fitness } = agent.story;
  document.title = `${name} · evo-gomoku`;
  byId("name").textContent = name;
  byId("summary").textContent = summary;
  byId("scores").append(...scores.map((score) => html("li", {}, score)));
  byId("strength").append(...Object.keys(agent.strengths).map((name) => option(name, name)));
  byId("strength").value = agent.usualStrength;
  byId("opponent").append(...Object.keys(agent.bots).map((bot) => option(bot, `${bot} (watch a bot)`)));
  if (!fitness) return;
  const { title, curves } = fitness;
  const heights = curves.flatMap(({ y }) => y);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const xAxis = generationAxis(curves[0].x.at(-1));
  const axes = { xAxis, yAxis: linearAxis(low, high > low ? high : low + 1), width: 300 };
  byId("fitness").append(html("p", { class: "note" }, title), ...chart(curves, axes));
}

function giveUp(error) {
  showStatus("The agent cannot run here");
  tell(`It needs a browser of 2023 or later, with WebAssembly: ${error.message}.`);
}

describe();
board.show(emptyPosition(agent.size));
addEventListener("unhandledrejection", ({ reason }) => giveUp(reason));
start(agent.machine).then((started) => {
  machine = started;
  listen();
  newGame();
  board.focus();
});
