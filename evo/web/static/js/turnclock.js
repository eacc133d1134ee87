// How long a subject has looked at a position, and whether all that time was thought.

const KEPT = "evo-gomoku turn 1";

let clock = JSON.parse(sessionStorage.getItem(KEPT));

/** Start the clock, unless it runs for this position already, as it does after a reload. */
export function startTurn({ subject, game, moves }) {
  const turn = JSON.stringify([subject, game, moves.length]);
  if (clock?.turn === turn) return;
  clock = { turn, began: Date.now(), interrupted: document.hidden };
  sessionStorage.setItem(KEPT, JSON.stringify(clock));
}

export function interruptTurn() {
  if (clock) clock.interrupted = true;
}

export function forgetTurn() {
  clock = null;
  sessionStorage.removeItem(KEPT);
}

/** As a move's request takes it. */
export const turnSoFar = () => ({
  latency_ms: Math.max(Date.now() - clock.began, 0),
  interrupted: clock.interrupted,
});

document.addEventListener("visibilitychange", interruptTurn);
