// A test-bed session. The server's database is the only record: the page just shows it.

import { ask, Refusal } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, capitalised, facts, reveal, showStatus } from "./dom.js";
import { KINDS, showMarks, titleOf } from "./marks.js";
import { attempt, frame, showAlert } from "./page.js";
import { shortcuts } from "./presses.js";
import { forgetTurn, interruptTurn, startTurn, turnSoFar } from "./turnclock.js";

const SLOW_MS = 400;
const PATIENCE_MS = 3000;
const TOO_SLOW = "The server is not answering. Please wait, or tell the experimenter.";
const OTHER_DATABASE =
  "The server now has another database, which lacks some or all of what you played. The board " +
  "shows what that one holds. Please tell the experimenter.";

const board = new Board(byId("board"), attempt(place));
let state;
let placed = null; // a stone that is on the board before the server has answered it
let queue = Promise.resolve();
let unsent = []; // marks that were pressed while the server was away
let losses = []; // what the subject must know has not been recorded

/**
 * Requests go one after another, so a mark and a move arrive in the order they were made.
 * `bodyOf` is called when this one's turn has come.
 */
function send(route, bodyOf = () => ({})) {
  const sending = queue.then(async () => {
    const [subject, body] = [state?.subject, bodyOf()];
    try {
      if (unsent.length) await sendUnsent(subject ?? body.subject);
      accept(await askAloud(route, { subject, ...body }));
    } catch (error) {
      if (route === "session/mark" && error instanceof Refusal) lose(body);
      else if (route === "session/mark") unsent.push(body);
      // Another tab may have played on, or only the answer may have been lost.
      if (subject) await askAloud("session", { subject }).then(accept, () => {});
      if (subject) startTurn(state);
      interruptTurn();
      throw error;
    } finally {
      if (body.point) placed = null;
      if (state) rememberSession({ session: state, unsent });
      if (state) render();
    }
  });
  queue = sending.catch(() => {});
  return sending;
}

/** They go before anything else, since the server takes no mark for an older position. */
async function sendUnsent(subject) {
  accept(await askAloud("session", { subject }));
  while (unsent.length) {
    await askAloud("session/mark", { subject, ...unsent[0] }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      lose(unsent[0]);
    });
    unsent.shift();
  }
}

const yourMark = ({ kind, stones }) => `Your mark “${titleOf({ kind, move: stones })}”`;

const lossOf = (mark) => `${yourMark(mark)} was not recorded.`;
const lose = (mark) => losses.push(lossOf(mark));

/** A session only ever grows, unless the server was started again on another database. */
function accept(next) {
  const { started, game, moves } = state ?? history.state?.session ?? next;
  const hasMoves = next.game === game && moves.every((point, ply) => point === next.moves[ply]);
  if (next.started !== started || !(hasMoves || next.game > game)) {
    losses.push(OTHER_DATABASE);
    unsent.splice(0).forEach(lose);
    tell("");
  }
  state = next;
}

/** Ask the server, and tell the subject if it takes its time. */
async function askAloud(route, body) {
  const slow = setTimeout(() => showStatus("Waiting for the computer…"), SLOW_MS);
  const hung = setTimeout(() => {
    showAlert(TOO_SLOW);
    interruptTurn();
  }, PATIENCE_MS);
  try {
    return await ask(route, body);
  } finally {
    clearTimeout(slow);
    clearTimeout(hung);
    if (byId("alert").textContent === TOO_SLOW) showAlert("");
  }
}

const shownMoves = () => (placed ? [...state.moves, placed] : state.moves);

const isMarked = (kind) =>
  state.marks.some((mark) => mark.kind === kind && mark.move === shownMoves().length);

function render() {
  const { subject, game, colour, winner, marks } = state;
  const results = { draw: "A draw", [colour]: "You win" };
  showStatus(winner ? (results[winner] ?? "The computer wins") : "Your move", winner ?? colour);
  board.show({ ...state, moves: shownMoves() }, { isOpen: !winner && !placed });
  startTurn(state);
  const entries = { Subject: subject, Game: game, "You play": capitalised(colour) };
  byId("facts").replaceChildren(...facts(entries));
  byId("next").disabled = !winner;
  for (const kind in KINDS) byId(kind).classList.toggle("marked", isMarked(kind));
  showMarks(marks, attempt(withdraw));
  const waiting = unsent.map((mark) => `${yourMark(mark)} is waiting for the server.`);
  const trouble = [...new Set([...losses, ...waiting])].join(" ");
  if (trouble === byId("trouble").textContent) return;
  byId("trouble").textContent = trouble;
  if (trouble) reveal(byId("trouble"));
}

function tell(text, look = "") {
  byId("greeting").className = look;
  byId("greeting").textContent = text;
}

async function place(point) {
  const move = { point, game: state.game, stones: state.moves.length, ...turnSoFar() };
  placed = point;
  render();
  await send("session/move", () => move);
  if (state.winner) reveal(byId("next"));
}

/** A mark that follows a move which then fails belongs to the position before that move. */
function mark(kind) {
  const [game, shown] = [state.game, shownMoves()];
  return send("session/mark", () => {
    const isLost = shown.at(-1) !== state.moves[shown.length - 1];
    const pressed = { kind, game, stones: shown.length - isLost };
    losses = losses.filter((loss) => loss !== lossOf(pressed)); // it gets another try
    return pressed;
  });
}

async function withdraw({ kind, move: stones }, title) {
  const { game } = state;
  await send("session/unmark", () => ({ kind, game, stones }));
  tell(`Withdrawn: ${title}.`);
  board.focus();
}

/** Nothing can be pressed until `change` is made. */
async function changeScene(change) {
  const main = document.querySelector("main");
  main.inert = true;
  try {
    await change();
  } finally {
    main.inert = false;
    if (state) board.present();
    else byId("label").focus();
    if (losses.length) reveal(byId("trouble"));
  }
}

async function begin(subject) {
  const { known } = await askAloud("session/find", { subject });
  await send("session", () => ({ subject }));
  if (known) interruptTurn();
  const resumed = `Session resumed at game ${state.game}. If it is not yours, leave it.`;
  if (losses.length) tell("");
  else if (known) tell(resumed, "resumed");
  else tell("A new session. If you have played before, leave it and check your label.");
  byId("welcome").hidden = true;
  byId("session").hidden = false;
}

/** Kept in the history entry, not the address: a link should not be able to start a session. */
const rememberSession = (kept) => history.replaceState(kept, "");

function resume() {
  unsent = history.state.unsent;
  return changeScene(() => begin(history.state.session.subject));
}

/** A move may have been recorded whose answer was lost. */
async function catchUp() {
  if (!state) return history.state?.session && resume();
  await send("session");
  interruptTurn();
  if (!losses.length) tell("The server is back. The board shows all that it recorded.", "resumed");
}

async function nextGame() {
  losses = [];
  await send("session/next");
  tell("");
}

function leave() {
  rememberSession(null);
  forgetTurn();
  location.reload();
}

frame("Test-bed");
board.show(emptyPosition(20));
byId("welcome").onsubmit = attempt((event) => {
  event.preventDefault();
  rememberSession(null);
  unsent = [];
  return changeScene(() => begin(byId("label").value));
});
byId("next").onclick = attempt(() => changeScene(nextGame));
byId("leave").onclick = leave;
for (const kind in KINDS) byId(kind).onclick = attempt(() => mark(kind));
shortcuts({ d: "decided", n: "noticed" });
addEventListener("serverback", attempt(catchUp));

// Only a reload goes on with a session. Whoever comes by Back or Forward may be the next subject.
addEventListener("pageshow", ({ persisted }) => persisted && leave());
if (performance.getEntriesByType("navigation")[0].type !== "reload") rememberSession(null);
byId("welcome").hidden = false;
if (history.state?.session) attempt(resume)();
else byId("label").focus();
