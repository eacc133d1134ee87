// The analysis page: paste a position or set one up, and ask for the best move or a forced win.

import { ask, eachLine } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, capitalised, option, showStatus } from "./dom.js";
import { moverAfter } from "./drawing.js";
import { boardOf, FIRST_GAME } from "./game.js";
import { chanceMarks, showLines } from "./lines.js";
import { linkedGame, playOnLink, recalled, remember, takeLinkedGame } from "./memory.js";
import { attempt, frame, showAlert } from "./page.js";
import { fileOf, remarksOn } from "./pasting.js";
import { cleared, steppedTo, withClick, withMover } from "./placing.js";
import { shortcuts } from "./presses.js";
import { Queue } from "./queue.js";
import { offerRows, renamed, rowsDirection, rowsGoUp } from "./rows.js";
import { sizeOptions } from "./setup.js";
import { solved } from "./words.js";

const MEMORY = "evo-gomoku analysis 1";
const MOST_UNDOS = 200;
const LONGEST_PROOF = 10_000; // ms
// A board that has the focus keeps the arrows for aiming.
const STEP_KEYS = { arrowleft: "back", arrowright: "next", ",": "back", ".": "next" };

const board = new Board(byId("board"), (point) => {
  const colour = byId("tool").value;
  edit((position) => withClick(position, point, colour));
});
const queue = new Queue();
// The last one stands, and Undo goes back through the rest.
let positions = recalled(MEMORY)?.positions ?? [boardOf(FIRST_GAME)];
let judged = null; // the server's view of it
let inquiry = null; // { kind, errand, answer, isOver }, about it
let chosen = null; // the move whose line the board shows
const found = new Map(); // the lines of each position that has been analysed
let remark = ""; // on how it was read
let proving = Promise.resolve();

const current = () => positions.at(-1);
const placeOf = (position) => JSON.stringify(boardOf(position));

const act = attempt((action) => queue.add(action).finally(render));

/** Nothing changes unless the server accepts the last of these. */
async function adopt(next) {
  judged = await ask("position", boardOf(next.at(-1)));
  inquiry?.errand.abort();
  [positions, inquiry, chosen, remark] = [next.slice(-MOST_UNDOS), null, null, ""];
  remember(MEMORY, { positions });
}

const append = (position) => adopt([...positions, position]);

const edit = (change) => act(() => append(change(current())));

/** Steps are not edits, so Undo passes over them. */
const step = (by) =>
  act(() => adopt(positions.with(-1, steppedTo(current(), current().moves.length + by))));

/** `work` gets a signal that tells it to stop. Whatever was under way stops first. */
function inquire(kind, work) {
  if (!judged?.to_move) return;
  inquiry?.errand.abort();
  const own = (inquiry = { kind, errand: new AbortController() });
  work(own)
    .catch((error) => own.errand.signal.aborted || showAlert(error.message))
    .finally(() => {
      own.isOver = true;
      render();
    });
}

const isUnderWay = (kind) => inquiry?.kind === kind && !inquiry.isOver;

function analyse() {
  if (isUnderWay("best")) return inquiry.errand.abort();
  const [place, position] = [placeOf(current()), boardOf(current())];
  const [ms, lines, threads] = ["ms", "count", "threads"].map((id) => Number(byId(id).value));
  inquire("best", async ({ errand }) => {
    const question = { ...position, lines, threads, ms: ms || undefined };
    for await (const report of eachLine("analysis", question, errand.signal)) {
      found.set(place, report.lines);
      render();
    }
  });
}

function prove() {
  if (isUnderWay("win")) return;
  const question = { ...boardOf(current()), ms: Number(byId("ms").value) || LONGEST_PROOF };
  inquire("win", async (own) => {
    // The server cannot stop a proof, so a new one waits for the last.
    const send = () => (own.errand.signal.aborted ? undefined : ask("solve", question));
    own.answer = await (proving = proving.catch(() => {}).then(send));
  });
}

function detail(lines) {
  if (inquiry?.answer) return solved(inquiry.answer, judged);
  if (isUnderWay("win")) return "Looking for a forced win…";
  if (!lines.length) return isUnderWay("best") ? "Looking for the best move…" : remark;
  const [move, mover] = [renamed(lines[0].line[0], judged.size), capitalised(judged.to_move)];
  return `The champion would play ${move}. The chances are ${mover}'s; press a line to see it.`;
}

async function paste(text) {
  if (!text.trim()) throw new Error("Paste or type some moves first, such as h8 i9 g7.");
  const { size, rule } = current();
  const file = { ...fileOf(text), size, rows: rowsDirection(), usual_rule: rule };
  const { games, warnings } = await ask("records", file);
  await append(boardOf(games[0]));
  remark = remarksOn(text, games, { size, rule }).join(" ");
  showAlert(warnings.join(" "));
}

function render() {
  if (!judged) return;
  const { to_move: mover, winner, verdict, size, rule } = judged;
  const lines = inquiry?.answer ? [] : (found.get(placeOf(current())) ?? []);
  const variation = (inquiry?.answer ?? lines.find(({ line }) => line[0] === chosen))?.line ?? [];
  const marks = { variation, chances: variation.length ? [] : chanceMarks(lines) };
  board.show(judged, { isOpen: true, isEditable: true, ...marks, rowsGoUp: rowsGoUp() });
  showStatus(capitalised(renamed(verdict, size)), mover ?? winner);
  showLines(byId("lines"), lines, size, chosen);
  if (byId("detail").textContent !== detail(lines)) byId("detail").textContent = detail(lines);
  byId("best").textContent = isUnderWay("best") ? "Stop" : "Best moves";
  byId("play").href = playOnLink(boardOf(current()));
  byId("play").hidden = byId("best").disabled = byId("win").disabled = !mover;
  if (queue.isBusy) return; // a control may be ahead of the position
  byId("back").disabled = !current().moves.length;
  byId("next").disabled = !current().ahead?.length;
  for (const [id, value] of Object.entries({ size, rule, mover: moverAfter(judged) })) {
    if (byId(id).value !== String(value)) byId(id).value = value;
  }
}

function followLink() {
  const follow = (linked) => append(boardOf({ ...FIRST_GAME, ...linked }));
  act(() => takeLinkedGame(follow));
}

async function offerThreads() {
  const { cores } = await ask("players");
  const counts = new Set([1, 2, 4, 8, 16, 32, 64, cores].filter((count) => count <= cores));
  byId("threads").replaceChildren(...[...counts].map((count) => option(count, count)));
}

function begin() {
  if (!judged) offerThreads().catch(() => {}); // the next request tells of a silent server
  if (!judged) act(() => adopt(positions));
  if (linkedGame()) followLink();
}

function listen() {
  const load = (text) => act(() => paste(text));
  const changes = {
    mover: withMover,
    rule: (position, rule) => ({ ...position, rule }),
    size: (position, size) => ({ ...position, size: Number(size) }),
  };
  for (const [id, change] of Object.entries(changes)) {
    byId(id).onchange = ({ target: { value } }) => edit((position) => change(position, value));
  }
  byId("best").onclick = ({ detail: clicks }) => clicks < 2 && act(analyse); // twice would stop it
  byId("win").onclick = () => act(prove);
  byId("lines").onclick = ({ target }) => {
    const [move] = found.get(placeOf(current()))[target.closest("button")?.value]?.line ?? [];
    chosen = move === chosen ? null : move;
    render();
  };
  byId("undo").onclick = () => act(() => positions.length > 1 && adopt(positions.slice(0, -1)));
  byId("back").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("clear").onclick = () => edit(cleared);
  byId("load").onclick = () => load(byId("text").value);
  byId("text").onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    byId("load").click();
  };
  document.onpaste = ({ target, clipboardData }) => {
    if (target !== byId("text")) load(clipboardData.getData("text"));
  };
  shortcuts({ b: "best", f: "win", u: "undo", ...STEP_KEYS });
  offerRows(render);
  addEventListener("hashchange", followLink);
}

frame("Analysis");
board.show(emptyPosition(15));
byId("size").append(...sizeOptions());
listen();
addEventListener("serverback", begin);
begin();
