// The analysis page: paste a position or set one up, and ask for the best move or a forced win.

import { ask } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, capitalised } from "./dom.js";
import { moverAfter } from "./drawing.js";
import { boardOf, FIRST_GAME } from "./game.js";
import { linkedGame, playOnLink, recalled, remember, takeLinkedGame } from "./memory.js";
import { attempt, frame, shortcuts, showAlert, showStatus } from "./page.js";
import { fileOf, remarksOn } from "./pasting.js";
import { cleared, steppedTo, withClick, withMover } from "./placing.js";
import { Queue } from "./queue.js";
import { offerRows, renamed, rowsDirection, rowsGoUp } from "./rows.js";
import { sizeOptions } from "./setup.js";
import { solved, told } from "./words.js";

const MEMORY = "evo-gomoku analysis 1";
const MOST_UNDOS = 200;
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
let inquiry = null; // { kind, errand, answer }, about it
let remark = ""; // on how it was read
let proving = Promise.resolve();

const current = () => positions.at(-1);

const INQUIRIES = {
  best: {
    waiting: "Looking for the best move…",
    send: (question, signal) => ask("move", question, signal),
    words: (answer) => `The champion ${told(answer, judged.size, false)}`,
    line: (answer) => answer.thought.line,
  },
  win: {
    waiting: "Looking for a forced win…",
    // The server cannot stop a proof, so a new one waits for the last.
    send: (question, signal) =>
      (proving = proving.catch(() => {}).then(() => signal.aborted || ask("solve", question))),
    words: (answer) => solved(answer, judged),
    line: (answer) => answer.line,
  },
};

const act = attempt((action) => queue.add(action).finally(render));

/** Nothing changes unless the server accepts the last of these. */
async function adopt(next) {
  judged = await ask("position", boardOf(next.at(-1)));
  inquiry?.errand.abort();
  [positions, inquiry, remark] = [next.slice(-MOST_UNDOS), null, ""];
  remember(MEMORY, { positions });
}

const append = (position) => adopt([...positions, position]);

const edit = (change) => act(() => append(change(current())));

/** Steps are not edits, so Undo passes over them. */
const step = (by) =>
  act(() => adopt(positions.with(-1, steppedTo(current(), current().moves.length + by))));

function inquire(kind) {
  if (!judged?.to_move || (inquiry?.kind === kind && !inquiry.answer)) return;
  inquiry?.errand.abort();
  const own = (inquiry = { kind, errand: new AbortController() });
  const question = { ...boardOf(current()), ms: Number(byId("ms").value) };
  INQUIRIES[kind]
    .send(question, own.errand.signal)
    .then((answer) => (own.answer = answer))
    .catch((error) => {
      if (inquiry !== own) return;
      inquiry = null;
      showAlert(error.message);
    })
    .finally(render);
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
  const { kind, answer } = inquiry ?? {};
  const variation = answer ? INQUIRIES[kind].line(answer) : [];
  board.show(judged, { isOpen: true, isEditable: true, variation, rowsGoUp: rowsGoUp() });
  showStatus(capitalised(renamed(verdict, size)), mover ?? winner);
  const waiting = INQUIRIES[kind]?.waiting ?? remark;
  byId("detail").textContent = answer ? INQUIRIES[kind].words(answer) : waiting;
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

function begin() {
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
  for (const kind of Object.keys(INQUIRIES)) byId(kind).onclick = () => act(() => inquire(kind));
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
