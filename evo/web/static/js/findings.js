// What the tab has found out about each position, kept through reloads and visits to other pages.
//
// A search is { lines, threads, seconds }. A position has its `deepest` search, the `widest` one,
// which may add lines to that, and the solver's `proof`.

import { moverAfter, ownersOf } from "./drawing.js";
import { recalled, remember } from "./memory.js";

const MEMORY = "evo-gomoku findings 1";
const MOST_POSITIONS = 200;
const FORCED = 1000; // the depth that a forced result counts for

const kept = new Map(Object.entries(recalled(MEMORY) ?? {}));

const placeOf = (position) =>
  [position.size, position.rule, moverAfter(position), [...ownersOf(position)].sort()].join();

export const depthOf = ({ lines }) => Math.max(...lines.map(({ depth }) => depth));

const reach = (search) => depthOf(search) + (search.lines[0].plies_to_five ? FORCED : 0);

export function findingsAt(position) {
  const { deepest, widest, proof } = kept.get(placeOf(position)) ?? {};
  const isNew = ({ line }) => !deepest.lines.some((each) => each.line[0] === line[0]);
  const isWider = widest?.lines.length > deepest?.lines.length;
  const lines = [...(deepest?.lines ?? []), ...(isWider ? widest.lines.filter(isNew) : [])];
  return { lines, deepest, proof };
}

export function keepSearch(position, search) {
  const { deepest = search, widest = search } = kept.get(placeOf(position)) ?? {};
  const lead = search.lines.length - widest.lines.length || reach(search) - reach(widest);
  keep(position, {
    deepest: reach(search) >= reach(deepest) ? search : deepest,
    widest: lead >= 0 ? search : widest,
  });
}

export const keepProof = (position, proof) => keep(position, { proof });

/** The position that has gone longest without news makes room. */
function keep(position, news) {
  const place = placeOf(position);
  const findings = { ...kept.get(place), ...news };
  kept.delete(place);
  kept.set(place, findings);
  if (kept.size > MOST_POSITIONS) kept.delete(kept.keys().next().value);
  remember(MEMORY, Object.fromEntries(kept));
}
