// Drawing what the server says of a run.

import { chart, evenTimeAxis, generationAxis, linearAxis, logAxis, timeAxis } from "./chart.js";
import { byId, capitalised, facts, html } from "./dom.js";
import { playLink } from "./memory.js";
import { weightTables } from "./weights.js";

const COLOURS = ["teal", "amber", "blue", "ink"];
const LINE_STYLES = [...COLOURS, ...COLOURS.map((colour) => `${colour} dashed`)];
const ELOS = ["elo", "elo_low", "elo_high"];
const RUN_STYLES = ["teal", "amber dashed", "blue dotted", "ink dash-dotted"];
const COURSES = { true: "rising", false: "level", null: "undecided" };

export const MOST_OVERLAID = RUN_STYLES.length;

const signed = new Intl.NumberFormat("en", { signDisplay: "exceptZero", maximumFractionDigits: 0 });

export function drawRun(name, run) {
  const { size, rule, strategy, population, aberrance, genome } = run.settings;
  byId("recipe").textContent =
    `${size}×${size} ${rule} · ${strategy} · population ${population} · ` +
    `aberrance ${aberrance} · ${genome} genome`;
  byId("play").href = playLink({ size, rule, white: { run: name } });
  const figures = {
    Generation: run.generation.toLocaleString("en"),
    State: capitalised(run.state),
    Elo: run.elo === null ? "Not rated" : signed.format(run.elo),
    "Games played": run.games.toLocaleString("en"),
    "Training time": duration(run.seconds),
    "Champion crowned in": run.champion.toLocaleString("en"),
  };
  const card = ([term, text]) => html("div", { class: "card" }, facts({ [term]: text }));
  byId("figures").replaceChildren(...Object.entries(figures).map(card));
  byId("summary").textContent = run.summary.join(" ");
  byId("next").hidden = run.state === "training";
  byId("next-command").textContent = run.next_command;
  byId("changes").textContent = run.changes.map(changeText).join(" ");
  const tables = weightTables(run.centre_weights, run.generation, rule);
  for (const [id, table] of Object.entries(tables)) byId(id).replaceChildren(table);
}

/** `runs` are pairs of a name and a run. The chart is drawn at the width that it is shown at. */
export function drawElo(runs) {
  const budgets = new Set(runs.map(([, run]) => run.rating_nodes).filter(Boolean));
  const histories = onOneScale(runs.map(([, run]) => run.ratings));
  const curves = runs.map(([name, { rising, rating_nodes: nodes }], place) => {
    const [x, y, low, high] = ["seconds", ...ELOS].map((column) =>
      histories[place].map((rating) => rating[column]),
    );
    const budget = budgets.size > 1 ? ` at ${nodes} nodes` : "";
    const figure = `${signed.format(y.at(-1))}${budget}, ${COURSES[rising]}`;
    return { name, style: RUN_STYLES[place], x, y, low, high, figure };
  });
  const all = (column) => curves.flatMap((curve) => curve[column]);
  const axes = {
    xAxis: timeAxis(all("x")),
    yAxis: linearAxis(Math.min(0, ...all("low")), Math.max(100, ...all("high"))),
    width: byId("elo").clientWidth,
    height: 300,
  };
  const unrated = runs.filter(([, run]) => !run.ratings.length);
  byId("elo").replaceChildren(
    ...(budgets.size ? chart(curves, axes) : []),
    ...unrated.map(([name]) => html("p", { class: "note" }, `${name} has no Elo curve.`)),
  );
}

/** All but the Elo curve, which has a card of its own. */
export function drawPanels({ panels }) {
  const shown = panels.filter(({ name }) => name !== "elo");
  const places = shown.map(({ name }) => html("div", { id: `panel-${name}` }));
  const card = ({ title, unit }, number) => {
    const heading = [html("h2", {}, title), html("p", { class: "note" }, capitalised(unit))];
    return html("section", { class: "card" }, heading, places[number]);
  };
  byId("panels").replaceChildren(...shown.map(card));
  shown.forEach((panel, number) => places[number].append(...drawn(panel, places[number])));
}

function drawn({ name, axis, limits, log, lines, changes }, place) {
  const all = (column) => lines.flatMap((line) => line[column] ?? []);
  const heights = ["y", "low", "high"].flatMap(all).filter((height) => height !== null);
  const [low, high] = [limits[0] ?? Math.min(...heights), limits[1] ?? Math.max(...heights)];
  const curves = lines.map(({ label, ...columns }, number) => ({
    ...columns,
    name: label || "Now",
    style: LINE_STYLES[number % LINE_STYLES.length],
  }));
  const timeline = name === "late" ? evenTimeAxis : timeAxis;
  const xAxis = axis === "time" ? timeline(all("x")) : generationAxis(Math.max(...all("x")));
  const yAxis = (log ? logAxis : linearAxis)(low, high > low ? high : low + 1);
  return chart(curves, { xAxis, yAxis, changes, width: place.clientWidth });
}

/** A fork goes on from its elder's line, on that one's scale, from the last date they share. */
function onOneScale(histories) {
  const placed = [];
  const isSame = (one, other) => ["generation", "seconds"].every((key) => one[key] === other?.[key]);
  return histories.map((ratings) => {
    const shared = placed.map((elder) => ratings.findLastIndex((at, row) => isSame(at, elder[row])));
    const row = Math.max(-1, ...shared);
    const shift = row < 0 ? 0 : placed[shared.indexOf(row)][row].elo - ratings[row].elo;
    const moved = (at) => Object.fromEntries(ELOS.map((column) => [column, at[column] + shift]));
    placed.push(ratings.map((at) => ({ ...at, ...moved(at) })));
    return placed.at(-1).slice(Math.max(row, 0));
  });
}

const changeText = (change) =>
  `At generation ${change.generation}, ${change.setting} went from ${change.old} to ${change.new}.`;

function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
