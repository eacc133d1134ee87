// A test-bed session. The server's database is the only record: the page just shows it.

import { ask } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, capitalised, facts } from "./dom.js";
import { attempt, frame, shortcuts, showStatus } from "./page.js";

const CLOCK = "evo-gomoku turn 1";
const MARKS = ["decided", "noticed"];

const board = new Board(byId("board"), attempt(place));
let state;
let queue = Promise.resolve();

/** Requests go one after another, so a mark and a move arrive in the order they were made. */
function send(route, body) {
  const sending = queue.then(async () => {
    try {
      state = await ask(route, { subject: state?.subject, ...body });
    } finally {
      if (state) render();
    }
  });
  queue = sending.catch(() => {});
  return sending;
}

/** When this position first appeared. A reload does not restart its clock. */
function turnBegan() {
  const turn = JSON.stringify([state.subject, state.game, state.moves.length]);
  const kept = JSON.parse(sessionStorage.getItem(CLOCK));
  const began = kept?.turn === turn ? kept.began : Date.now();
  sessionStorage.setItem(CLOCK, JSON.stringify({ turn, began }));
  return began;
}

function render() {
  const { subject, game, colour, winner, moves, marks } = state;
  const results = { draw: "A draw", [colour]: "You win" };
  showStatus(winner ? (results[winner] ?? "The computer wins") : "Your move", winner ?? colour);
  board.show(state, { isOpen: !winner });
  turnBegan();
  const entries = { Subject: subject, Game: game, "You play": capitalised(colour) };
  byId("facts").replaceChildren(...facts(entries));
  byId("next").hidden = !winner;
  for (const kind of MARKS) {
    const isMarked = marks.some((mark) => mark.kind === kind && mark.move === moves.length);
    byId(kind).setAttribute("aria-pressed", isMarked);
  }
}

function place(point) {
  const { game, moves } = state;
  const latency = Math.max(Date.now() - turnBegan(), 0);
  board.show({ ...state, moves: [...moves, point] });
  return send("session/move", { point, latency_ms: latency, game, stones: moves.length });
}

async function begin(subject) {
  byId("welcome").hidden = false;
  if (!subject) return byId("label").focus();
  await send("session", { subject });
  rememberSubject(state.subject);
  byId("welcome").hidden = true;
  byId("session").hidden = false;
  board.focus();
}

/** Kept in the history entry, not the address: a link should not be able to start a session. */
const rememberSubject = (subject) => history.replaceState({ subject }, "");

frame("Test-bed");
board.show(emptyPosition(20));
byId("welcome").onsubmit = attempt((event) => {
  event.preventDefault();
  return begin(byId("label").value);
});
byId("next").onclick = attempt(() => send("session/next").then(() => board.focus()));
byId("leave").onclick = () => {
  rememberSubject(null);
  sessionStorage.removeItem(CLOCK);
  location.reload();
};
for (const kind of MARKS) byId(kind).onclick = attempt(() => send("session/mark", { kind }));
shortcuts({ d: "decided", n: "noticed" });
attempt(begin)(history.state?.subject);
