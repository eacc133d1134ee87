// The analysis page: paste a position or set one up, and ask for the best move or a forced win.

import { ask, eachLine } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, capitalised, copyText, option, reveal, showStatus } from "./dom.js";
import { moverAfter } from "./drawing.js";
import { depthOf, findingsAt, keepProof, keepSearch } from "./findings.js";
import { boardOf, FIRST_GAME } from "./game.js";
import { chanceMarks, findingsText, settingsOf, showLines } from "./lines.js";
import { linkedGame, playOnLink, recalled, remember, takeLinkedGame } from "./memory.js";
import { attempt, frame, showAlert } from "./page.js";
import { cleared, steppedTo, withClick, withMover } from "./placing.js";
import { shortcuts } from "./presses.js";
import { Queue } from "./queue.js";
import { offerRows, renamed, rowsDirection, rowsGoUp } from "./rows.js";
import { sizeOptions } from "./setup.js";
import { solved } from "./words.js";

const MEMORY = "evo-gomoku analysis 1";
const MOST_UNDOS = 200;
const SETTINGS_MEMORY = "evo-gomoku analysis settings 1";
const SETTINGS = ["ms", "count", "threads"];
const PROOF = "proof";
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
let inquiry = null; // { kind, errand, search, answer, isOver }, about it
let chosen = null; // the move whose line the board shows, or PROOF
let remark = ""; // on how it was read
let copied = ""; // to the clipboard

const current = () => positions.at(-1);
const setting = (id) => Number(byId(id).value);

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
    .catch((error) => error.name === "AbortError" || showAlert(error.message))
    .finally(() => {
      own.isOver = true;
      render();
    });
}

const isUnderWay = (kind) => inquiry?.kind === kind && !inquiry.isOver;

function analyse() {
  if (isUnderWay("best")) return inquiry.errand.abort();
  const [position, began] = [boardOf(current()), performance.now()];
  const [ms, count, threads] = SETTINGS.map(setting);
  chosen = null;
  inquire("best", async (own) => {
    const question = { ...position, lines: count, threads, ms: ms || undefined };
    for await (const { lines } of eachLine("analysis", question, own.errand.signal)) {
      const isFirst = !own.search;
      own.search = { lines, threads, seconds: (performance.now() - began) / 1000 };
      keepSearch(position, own.search);
      render();
      if (isFirst) reveal(byId("lines").firstChild);
    }
  });
}

function prove() {
  if (isUnderWay("win")) return inquiry.errand.abort();
  const position = boardOf(current());
  inquire("win", async (own) => {
    const question = { ...position, ms: setting("ms") || null };
    own.answer = findingsAt(position).proof ?? (await ask("solve", question, own.errand.signal));
    if (own.answer.win !== null) keepProof(position, own.answer);
    chosen = PROOF;
    render();
    reveal(byId("detail"));
  });
}

function detail({ lines, proof = inquiry?.answer }) {
  if (isUnderWay("win") && !proof) return "Looking for a forced win…";
  const proved = proof ? solved(proof, judged) : "";
  if (!lines.length) return isUnderWay("best") ? "Looking for the best move…" : proved || remark;
  const [move, mover] = [renamed(lines[0].line[0], judged.size), capitalised(judged.to_move)];
  const guide = `The chances are ${mover}'s; press a line to see it.`;
  return `${proved || remark} The champion would play ${move}. ${guide}`.trim();
}

/** How the lines were found, and how far a search has got that has yet to better them. */
function effort({ deepest }) {
  if (!deepest) return "";
  const latest = inquiry?.search ?? deepest;
  const behind = latest === deepest ? "" : ` The latest search reached depth ${depthOf(latest)}.`;
  return settingsOf(deepest) + behind;
}

async function paste(text) {
  if (!text.trim()) throw new Error("Paste or type some moves first, such as h8 i9 g7.");
  const { size, rule } = current();
  const read = await ask("records", { text, size, rows: rowsDirection(), usual_rule: rule });
  const [game] = read.games;
  await append(boardOf(game));
  const surprises = [
    read.games.length > 1 && `This is the first of ${read.games.length} games.`,
    read.is_playok && "Read as PlayOK's, whose rows count from the bottom.",
    game.rule !== rule && `The rule is now ${game.rule}.`,
    game.size !== size && `The board is now ${game.size} × ${game.size}.`,
  ];
  remark = surprises.filter(Boolean).join(" ");
  showAlert(read.warnings.join(" "));
  render();
  board.present();
  if (remark) reveal(byId("detail"));
}

function render() {
  if (!judged) return;
  const { to_move: mover, winner, verdict, size, rule } = judged;
  const findings = findingsAt(current());
  const { lines, proof } = findings;
  const variation = (chosen === PROOF ? proof : lines.find(({ line }) => line[0] === chosen))?.line;
  const marks = variation?.length ? { variation } : { chances: chanceMarks(lines) };
  board.show(judged, { isOpen: true, isEditable: true, ...marks, rowsGoUp: rowsGoUp() });
  showStatus(capitalised(renamed(verdict, size)), mover ?? winner);
  showLines(byId("lines"), lines, size, chosen);
  const texts = {
    detail: detail(findings),
    effort: effort(findings),
    best: isUnderWay("best") ? "Stop" : "Best moves",
    win: isUnderWay("win") ? "Stop" : "Forced win",
    copy: copied === findingsText(current(), findings) ? "Copied" : "Copy",
  };
  for (const [id, text] of Object.entries(texts)) {
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
  byId("kept").hidden = !lines.length && !proof;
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
  const follow = ({ ahead, ...game }) => append({ ...boardOf({ ...FIRST_GAME, ...game }), ahead });
  act(() => takeLinkedGame(follow));
}

async function offerThreads() {
  const { cores } = await ask("players");
  const counts = new Set([1, 2, 4, 8, 16, 32, 64, cores].filter((count) => count <= cores));
  byId("threads").replaceChildren(...[...counts].map((count) => option(count, count)));
  recallSettings();
}

function recallSettings() {
  for (const [id, value] of Object.entries(recalled(SETTINGS_MEMORY) ?? {})) {
    if ([...byId(id).options].some((each) => each.value === value)) byId(id).value = value;
  }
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
  for (const id of SETTINGS) {
    byId(id).onchange = ({ target: { value } }) =>
      remember(SETTINGS_MEMORY, { ...recalled(SETTINGS_MEMORY), [id]: value });
  }
  for (const [id, action] of Object.entries({ best: analyse, win: prove })) {
    byId(id).onclick = ({ detail: clicks }) => clicks < 2 && act(action); // twice would stop it
  }
  byId("copy").onclick = () => {
    copyText((copied = findingsText(current(), findingsAt(current()))));
    render();
  };
  byId("lines").onclick = ({ target }) => {
    const [move] = findingsAt(current()).lines[target.closest("button")?.value]?.line ?? [];
    chosen = move === chosen ? null : move;
    render();
    if (chosen) reveal(byId("board"));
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
recallSettings();
listen();
addEventListener("serverback", begin);
begin();
