// A test-bed session. The server's database is the only record: the page just shows it.

import { ask } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, capitalised, facts, html } from "./dom.js";
import { attempt, frame, shortcuts, showStatus } from "./page.js";
import { forgetTurn, interruptTurn, startTurn, turnSoFar } from "./turnclock.js";

const MARKS = { decided: "Decided", noticed: "Noticed" };
const DOUBLE_CLICK_MS = 500;
const SLOW_MS = 400;
const PATIENCE_MS = 3000;
const NO_ANSWER = "The server is not answering. Please wait, or tell the experimenter.";

const board = new Board(byId("board"), attempt(place));
let state;
let placed = null; // a stone that is on the board before the server has answered it
let queue = Promise.resolve();

/** Requests go one after another, so a mark and a move arrive in the order they were made. */
function send(route, body) {
  const sending = queue.then(async () => {
    const subject = state?.subject;
    try {
      state = await askAloud(route, { subject, ...body });
    } catch (error) {
      // Another tab may have played on, or only the answer may have been lost.
      if (subject) state = await askAloud("session", { subject }).catch(() => state);
      if (subject) startTurn(state);
      interruptTurn();
      throw error;
    } finally {
      if (body?.point) placed = null;
      if (state) render();
    }
  });
  queue = sending.catch(() => {});
  return sending;
}

/** Ask the server, and tell the subject if it takes its time. */
async function askAloud(route, body) {
  const slow = setTimeout(() => showStatus("Waiting for the computer…"), SLOW_MS);
  const hung = setTimeout(() => {
    byId("alert").textContent = NO_ANSWER;
    interruptTurn();
  }, PATIENCE_MS);
  try {
    return await ask(route, body);
  } finally {
    clearTimeout(slow);
    clearTimeout(hung);
    if (byId("alert").textContent === NO_ANSWER) byId("alert").textContent = "";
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
  for (const kind in MARKS) byId(kind).setAttribute("aria-pressed", isMarked(kind));
  byId("marks").replaceChildren(...marks.map(markLine).reverse());
}

function markLine({ kind, move }) {
  const button = html("button", { class: "quiet" }, "Withdraw");
  button.onclick = () => withdraw(kind, move);
  const when = move ? `after move ${move}` : "before the first move";
  return html("li", {}, `${MARKS[kind]}, ${when}`, button);
}

function place(point) {
  const move = { point, game: state.game, stones: state.moves.length, ...turnSoFar() };
  placed = point;
  render();
  return send("session/move", move);
}

function toggleMark(kind) {
  const route = isMarked(kind) ? "session/unmark" : "session/mark";
  return send(route, { kind, game: state.game, stones: shownMoves().length });
}

const withdraw = oncePerDoubleClick((kind, stones) =>
  send("session/unmark", { kind, game: state.game, stones }),
);

/** `action` as an event handler that takes presses in quick succession for one. */
function oncePerDoubleClick(action) {
  let lastPress = -Infinity;
  return (...values) => {
    const isRepeat = performance.now() - lastPress < DOUBLE_CLICK_MS;
    lastPress = performance.now();
    if (!isRepeat) attempt(action)(...values);
  };
}

/** What `change` brings under the pointer must not take the second half of a double click. */
async function changeScene(change) {
  const main = document.querySelector("main");
  const pause = new Promise((done) => setTimeout(done, DOUBLE_CLICK_MS));
  main.inert = true;
  try {
    await change();
    await pause;
  } finally {
    main.inert = false;
    (state ? board : byId("label")).focus();
  }
}

async function begin(subject) {
  const { known } = await askAloud("session/find", { subject });
  await send("session", { subject });
  if (known) interruptTurn();
  rememberSubject(state.subject);
  byId("greeting").className = known ? "resumed" : "";
  byId("greeting").textContent = known
    ? `Session resumed at game ${state.game}. If it is not yours, leave it.`
    : "A new session. If you have played before, leave it and check your label.";
  byId("welcome").hidden = true;
  byId("session").hidden = false;
}

/** Kept in the history entry, not the address: a link should not be able to start a session. */
const rememberSubject = (subject) => history.replaceState({ subject }, "");

function leave() {
  rememberSubject(null);
  forgetTurn();
  location.reload();
}

frame("Test-bed");
board.show(emptyPosition(20));
byId("welcome").onsubmit = attempt((event) => {
  event.preventDefault();
  return changeScene(() => begin(byId("label").value));
});
byId("next").onclick = attempt(() => changeScene(() => send("session/next")));
byId("leave").onclick = leave;
for (const kind in MARKS) byId(kind).onclick = oncePerDoubleClick(() => toggleMark(kind));
shortcuts({ d: "decided", n: "noticed" });

// Only a reload goes on with a session. Whoever comes by Back or Forward may be the next subject.
addEventListener("pageshow", ({ persisted }) => persisted && leave());
if (performance.getEntriesByType("navigation")[0].type !== "reload") rememberSubject(null);
byId("welcome").hidden = false;
if (history.state?.subject) attempt(changeScene)(() => begin(history.state.subject));
else byId("label").focus();
