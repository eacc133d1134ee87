// The review page: where a game turned, what was better, and a way back in to try it.

import { ask, eachLine } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, download, html, reveal, showStatus } from "./dom.js";
import { moverAfter } from "./drawing.js";
import { boardOf, FIRST_GAME } from "./game.js";
import { Graph } from "./graph.js";
import { playOnLink, recalled, remember, takeLinkedGame } from "./memory.js";
import { attempt, frame, showAlert } from "./page.js";
import { shortcuts } from "./presses.js";
import { offerRows, renamed, rowsDirection, rowsGoUp } from "./rows.js";
import { commentOn, isMistake, titleOf } from "./verdicts.js";

const MEMORY = "evo-gomoku review 2";

const board = new Board(byId("board"));
const graph = new Graph(byId("graph"), goTo);
// { game, seats, rows, moves, outcome, chosen }. `moves` are judged from the last, `outcome` comes
// after them all, and `chosen` is the number of the move that the person has turned to.
let review = recalled(MEMORY);
let showsLine = false;
let judging = null; // the errand that fills `moves`, while it runs
let drawing = null; // the one that fetches the board

const shownNumber = () => review.chosen ?? review.outcome?.turning_point ?? review.game.moves.length;
const shownMove = () => review.moves.find(({ number }) => number === shownNumber());
const gameAt = (count) => ({ ...boardOf(review.game), moves: review.game.moves.slice(0, count) });

function change(changes) {
  review = { ...review, ...changes };
  remember(MEMORY, review);
  render();
}

async function judge() {
  judging?.abort();
  const own = (judging = new AbortController());
  const rows = rowsDirection();
  change({ moves: [], outcome: null, rows });
  try {
    for await (const found of eachLine("review", { ...review.game, rows }, own.signal)) {
      change(found.number ? { moves: [found, ...review.moves] } : { outcome: found });
    }
  } finally {
    if (judging === own) judging = null;
    render();
  }
}

function goTo(number) {
  showsLine = false;
  change({ chosen: Math.min(Math.max(number, 0), review.game.moves.length) });
}

function render() {
  byId("welcome").hidden = Boolean(review);
  byId("viewer").hidden = byId("findings").hidden = !review;
  if (!review) return;
  showMove(shownNumber(), shownMove());
  showFindings();
  drawBoard().catch((error) => error.name === "AbortError" || showAlert(error.message));
}

function showMove(number, move) {
  const { game, moves, seats } = review;
  const plain = number ? `Move ${number} of ${game.moves.length}` : "Before the first move";
  showStatus(move ? titleOf(move, game.size) : plain, number && moverAfter(game, number - 1));
  graph.show(moves, game.moves.length, number);
  byId("comment").textContent = move ? commentOn(move, game.size, showsLine) : "";
  byId("line").disabled = !move || move.best === move.point;
  byId("line").setAttribute("aria-pressed", showsLine);
  const before = gameAt(Math.max(number - 1, 0));
  const authors = before.moves.map((_, ply) => game[moverAfter(game, ply)]);
  const setStones = Math.min(game.opening ?? 0, before.moves.length);
  byId("retry").href = playOnLink({ ...before, authors, setStones }, seats);
}

function showFindings() {
  const { game, moves, outcome } = review;
  const count = `${moves.length} of ${game.moves.length} moves are judged.`;
  byId("players").textContent = `${game.black || "Black"} – ${game.white || "White"}`;
  byId("summary").textContent = outcome ? renamed(outcome.summary, game.size) : count;
  byId("progress").value = moves.length / Math.max(game.moves.length, 1);
  byId("progress").hidden = !judging;
  byId("restart").hidden = Boolean(judging || outcome);
  byId("save").hidden = !outcome;
  showMistakes(outcome ? moves.filter(isMistake) : []);
}

/** Buttons that are right already stay, so that they keep the focus. */
function showMistakes(mistakes) {
  const list = byId("mistakes");
  const titles = mistakes.map((move) => titleOf(move, review.game.size));
  if (list.textContent !== titles.join("")) {
    const button = ({ number, colour, verdict }, index) => {
      const title = html("span", { class: `stone-mark ${colour}` }, titles[index]);
      return html("button", { class: verdict, value: number }, title);
    };
    list.replaceChildren(...mistakes.map(button));
  }
  for (const button of list.children) {
    const isCurrent = Number(button.value) === shownNumber();
    button.setAttribute("aria-current", isCurrent);
    button.onclick = () => {
      goTo(Number(button.value));
      reveal(byId("status"), byId("board"));
    };
    if (isCurrent) scrollWithin(list, button);
  }
}

/** Unlike `reveal`, it leaves the page where it is. */
function scrollWithin(list, { offsetTop: top, offsetHeight: height }) {
  list.scrollTop = Math.min(Math.max(list.scrollTop, top + height - list.clientHeight), top);
}

async function drawBoard() {
  const game = gameAt(shownNumber() - showsLine);
  const key = JSON.stringify(game);
  if (drawing?.key !== key) {
    drawing?.errand.abort();
    const errand = new AbortController();
    drawing = { key, errand, position: ask("position", game, errand.signal) };
  }
  const own = drawing;
  const position = await own.position.catch((error) => {
    if (drawing === own) drawing = null; // so that the next step asks again
    throw error;
  });
  if (drawing !== own) return;
  const move = shownMove();
  const made = review.moves.filter(({ number }) => number <= game.moves.length);
  const rings = made.filter(isMistake).map(({ point, verdict }) => [point, `verdict ${verdict}`]);
  if (move && isMistake(move) && !showsLine) rings.push([move.best, "ring"]);
  const variation = showsLine ? move.line : [];
  board.show(position, { isNumbered: !showsLine, rings, variation, rowsGoUp: rowsGoUp() });
}

/** A game that has been reviewed already is not judged again. */
async function followLink() {
  await takeLinkedGame(async ({ seats, ...linked }) => {
    const game = { ...boardOf(FIRST_GAME), ...linked };
    if (!linked.moves || JSON.stringify(game) === JSON.stringify(review?.game)) return;
    await ask("position", boardOf(game)); // a link that is refused leaves the last review alone
    [review, showsLine] = [{ game, seats }, false];
  });
  if (review && !review.outcome) await judge();
  else render();
}

/** The comments name points, so they are asked for again if rows are now counted the other way. */
async function save() {
  if (review.rows !== rowsDirection()) await judge();
  download("review.sgf", new Blob([review.outcome.sgf]));
}

const step = (number) => attempt(() => goTo(number()));

frame("Review");
board.show(emptyPosition(15));
byId("first").onclick = step(() => 0);
byId("back").onclick = step(() => shownNumber() - 1);
byId("next").onclick = step(() => shownNumber() + 1);
byId("last").onclick = step(() => Infinity);
byId("line").onclick = attempt(() => {
  showsLine = !showsLine;
  change({ chosen: shownNumber() });
  reveal(byId("board"));
});
byId("restart").onclick = attempt(() => {
  showsLine = false;
  return judge();
});
byId("save").onclick = attempt(save);
shortcuts({ home: "first", arrowleft: "back", arrowright: "next", end: "last", b: "line" });
offerRows(render);
for (const event of ["hashchange", "serverback"]) addEventListener(event, attempt(followLink));
render();
attempt(followLink)();
