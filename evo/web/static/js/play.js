// The play page: a person against a player, two people, or two players to watch.
//
// A person's actions wait in a queue. Players think only while it is empty, and give way to it.

import { ask, BadRequest, request } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, download } from "./dom.js";
import { ownersOf } from "./drawing.js";
import * as games from "./game.js";
import { linkedGame, recalled, remember, takeLinkedGame } from "./memory.js";
import { attempt, frame, showAlert } from "./page.js";
import { CHOICES, showPanel } from "./panel.js";
import { shortcuts } from "./presses.js";
import { Queue } from "./queue.js";
import { offerRows, renamed, rowsGoUp } from "./rows.js";
import { aboutSeats, hasGenome, nameOf } from "./seat.js";
import { budgetOf, Setup } from "./setup.js";
import { bargainOf, withChoice } from "./swap2.js";
import { told } from "./words.js";

const MEMORY = "evo-gomoku game 1";
const WATCHING_PACE = 450; // the least milliseconds between moves
const LISTING_PACE = 3000; // and between looks for new runs

const board = new Board(byId("board"), onPoint);
const queue = new Queue();
let setup;
let game = games.FIRST_GAME;
let judged = null; // the server's view of its board
let position = null; // and how the game stands
let runs = []; // that are seated, with what each was trained for
let problem = ""; // with a seat; nothing moves while there is one
let placed = []; // stones that are shown while they wait in the queue
let news = null; // the latest answer of a player: { name, colour, answer, isHint, before }
let wantsHint = false;
let errand = null; // a player's thinking, to cancel it

const seats = ({ black, white }) => [black, white];
const runsAt = async (game) => (await aboutSeats(seats(game))).runs;
const suited = async (game) => games.suitedTo(game, await runsAt(game));

/** Make `next` the game, once the server has accepted it. A failure changes nothing. */
async function adopt(next, signal) {
  const differs = (part) => !position || JSON.stringify(part(next)) !== JSON.stringify(part(game));
  const [view, about] = await Promise.all([
    differs(games.boardOf) ? ask("position", games.boardOf(next), signal) : judged,
    problem || differs(seats) ? aboutSeats(seats(next)) : { runs, problem },
  ]);
  signal?.throwIfAborted();
  [game, judged, runs, problem] = [next, view, about.runs, about.problem];
  position = games.standing(game, judged);
  remember(MEMORY, game);
}

/** Do `action` in its turn, and then let the players go on. */
const act = attempt(async (action) => {
  const turn = queue.add(action);
  render();
  try {
    await turn;
  } finally {
    if (!queue.isBusy) {
      placed = [];
      if (problem) showAlert(problem);
      think();
    }
    render();
  }
});

/** Do `action` in its turn, before which no player need finish thinking. */
function interrupt(action) {
  errand?.abort();
  errand = null;
  return act(action);
}

/** Go on to the game that `change` makes of the one that stands, if it makes any. */
async function apply(change) {
  [news, wantsHint] = [null, false];
  if (problem) await adopt(game); // the run may be back, or have trained on
  await adopt(games.withoutIdlePause((await change(game)) ?? game));
}

const alter = (change) => interrupt(() => apply(change));

const takesStones = (game) =>
  (!games.playerDue(game) || (game.isPaused && games.isWatched(game))) &&
  bargainOf(game)?.stonesLeft !== 0;

function onPoint(point) {
  if (!problem) placed.push(point);
  return alter((game) => {
    const { to_move: mover, fouls, size } = position;
    if (problem || !mover || !takesStones(game)) return null;
    const hasChoice = ownersOf(position).size + position.forbidden.length < size * size;
    if (mover === "black" && fouls[point] && hasChoice) {
      throw new Error(`${renamed(point, size)} is forbidden to Black: it makes ${fouls[point]}.`);
    }
    return games.withMove(game, point, null);
  });
}

/** Let players move for as long as it is their turn, and then give a hint if one is wanted. */
async function think() {
  if (errand || problem || !position) return;
  const { signal } = (errand = new AbortController());
  const isPlayersTurn = () => position.to_move && !game.isPaused && games.playerDue(game);
  try {
    while (isPlayersTurn()) await letPlayerAct(signal);
    if (wantsHint && position.to_move) await fetchHint(signal);
  } catch (error) {
    if (signal.aborted) return;
    game = { ...game, isPaused: Boolean(games.playerDue(game)) };
    showAlert(error.message);
  }
  [errand, wantsHint] = [null, false];
  render();
}

async function letPlayerAct(signal) {
  const [player, colour] = [games.playerDue(game), position.to_move];
  const pace = new Promise((done) => setTimeout(done, games.isWatched(game) ? WATCHING_PACE : 0));
  const [answer] = await Promise.all([consult(player, signal, { in_game: true }), pace]);
  await adopt(games.withDeed(game, answer, player), signal);
  // A choice of colour is still news when its first move follows.
  const before = news?.answer.takes && !news.isHint ? news : null;
  news = { name: nameOf(player), colour, answer, before };
  render();
}

/** The adviser is an agent at the table, the one to move first, or else the shipped champion. */
async function fetchHint(signal) {
  const adviser = [game[position.to_move], game.black, game.white].find(hasGenome);
  const player = adviser ?? { player: "champion" };
  const answer = await consult(player, signal);
  signal.throwIfAborted();
  news = { name: nameOf(player), colour: position.to_move, answer, isHint: true };
}

function consult(player, signal, haste = {}) {
  const seed = Math.floor(Math.random() * 2 ** 31);
  const question = { ...games.boardOf(game), ...player, ...budgetOf(game), ...haste, seed };
  if (!bargainOf(game)) return ask("move", question, signal);
  return ask("swap2", { ...question, must_add: game.choices.includes("add") }, signal);
}

function render() {
  if (!position) return;
  const waiting = placed.filter((point) => !game.moves.includes(point));
  const ahead = { ...game, moves: [...game.moves, ...waiting] };
  const isOpen = Boolean(position.to_move) && takesStones(ahead);
  const hint = news?.isHint && news.answer.move && !waiting.length ? news.answer : null;
  board.show({ ...position, moves: ahead.moves }, { isOpen, hint, rowsGoUp: rowsGoUp() });
  const state = {
    detail: detail(),
    hasHint: Boolean(news?.isHint),
    isBusy: queue.isBusy,
    isBlocked: Boolean(problem),
  };
  const focused = document.activeElement; // Chromium drops it the moment that it is hidden
  showPanel(game, position, state);
  if (focused.closest("[hidden], :disabled")) board.focus();
  if (!queue.isBusy) setup.show(game, runs); // until then a control may be ahead of the game
}

function detail() {
  const words = ({ name, colour, answer, isHint }) =>
    `${name} ${told(answer, colour, game.size, !isHint)}`;
  if (wantsHint) return "Looking for a hint…";
  if (!news) return "";
  if (news.isHint && news.answer.move) return `${words(news)} Red is where it looks first.`;
  return [news.before, news].filter(Boolean).map(words).join(" ");
}

async function save() {
  download("game.sgf", await (await request("sgf", games.recordOf(game))).blob());
}

function followLink() {
  const follow = (linked) =>
    apply(async (game) => games.replacing(game, games.linkedTo(linked, await runsAt(linked))));
  if (linkedGame()) interrupt(() => takeLinkedGame(follow));
}

function listen() {
  setup = new Setup({
    onSeat: (colour, player) => alter((game) => suited(games.withSeat(game, colour, player))),
    onThinking: (thinking) => alter((game) => ({ ...game, thinking })),
    onSetting: (key, value) => {
      board.forgetAim();
      alter((game) => suited(games.withSetting(game, key, value)));
    },
  });
  const onClick = {
    hint: () => act(() => (wantsHint = true)),
    save: () => act(save),
    undo: () => alter(games.undone),
    pause: () => alter((game) => ({ ...game, isPaused: !game.isPaused })),
    new: () => {
      board.present();
      alter((game) => suited(games.restarted(game)));
    },
    "bring-back": () => {
      board.present();
      alter((game) => game.replaced && games.broughtBack(game));
    },
  };
  for (const choice of CHOICES) {
    const isOffered = (game) => !games.playerDue(game) && bargainOf(game)?.options.includes(choice);
    onClick[`choose-${choice}`] = () =>
      alter((game) => (isOffered(game) ? withChoice(game, choice) : null));
  }
  for (const [id, handler] of Object.entries(onClick)) byId(id).onclick = handler;
  shortcuts({ h: "hint", u: "undo", p: "pause" });
  offerRows(render);
  addEventListener("hashchange", followLink);
}

/** A run that begins while the page is open joins the lists. */
async function keepListing() {
  const players = document.hidden ? null : await ask("players").catch(() => null);
  if (players && setup.list(players)) setup.show(game, runs);
  setTimeout(keepListing, LISTING_PACE);
}

/** The tab's game gives way to a new one only if the server finds fault with the game itself. */
async function begin() {
  const players = await ask("players");
  await adopt({ ...games.FIRST_GAME, ...recalled(MEMORY) }).catch((error) => {
    if (!(error instanceof BadRequest)) throw error;
    return adopt(games.FIRST_GAME);
  });
  listen();
  setup.list(players);
  setup.show(game, runs);
  setTimeout(keepListing, LISTING_PACE);
  board.focus();
  if (linkedGame()) followLink();
  else act(() => {});
}

frame("Play");
board.show(emptyPosition(15));
addEventListener("serverback", () => (setup ? followLink() : attempt(begin)()));
attempt(begin)();
