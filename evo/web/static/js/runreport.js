// Drawing what the server says of a run.

import { chart, evenTimeAxis, generationAxis, linearAxis, logAxis, timeAxis } from "./chart.js";
import { byId, capitalised, facts, html } from "./dom.js";
import { playLink } from "./memory.js";
import { weightTables } from "./weights.js";

const COLOURS = ["teal", "amber", "blue", "ink", "red", "violet", "green", "pink", "cyan", "grey"];
const DASHES = ["", "dashed", "dotted", "dash-dotted"];
const CURVES = ["fitness", "elo"]; // the panels that come before the run's summary

export const MOST_OVERLAID = COLOURS.length;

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
    "The centre's Elo": !run.rating_games ? "Not rated" : signed.format(run.elo),
    "Games played": run.games.toLocaleString("en"),
    "Training time": duration(run.seconds),
    "Champion crowned in": run.champion.toLocaleString("en"),
  };
  const card = ([term, text]) => html("div", { class: "card" }, facts({ [term]: text }));
  byId("figures").replaceChildren(...Object.entries(figures).map(card));
  byId("comparison").textContent = run.comparison.join(" ");
  const summaries = [[name, run.summary], ...Object.entries(run.summaries)];
  const told = ([each, sentences]) =>
    html("div", {}, html("h2", {}, each), sentences.map((sentence) => html("p", {}, sentence)));
  byId("summary").replaceChildren(...summaries.map(told));
  byId("next").hidden = !run.next_command || (run.state === "training" && !run.collapsed);
  byId("next-command").textContent = run.next_command;
  byId("changes").textContent = run.changes.map(changeText).join(" ");
  const tables = weightTables(run.centre_weights, run.generation, rule);
  for (const [id, table] of Object.entries(tables)) byId(id).replaceChildren(table);
}

/** Each chart is drawn at the width that it is shown at. */
export function drawPanels({ panels }) {
  const cards = panels.map(({ name, title, unit }) => {
    const heading = [html("h2", {}, title), html("p", { class: "note" }, unit && capitalised(unit))];
    return html("section", { class: "card", "data-panel": name }, heading, html("div"));
  });
  const isCurve = (card) => CURVES.includes(card.dataset.panel);
  byId("curves").replaceChildren(...cards.filter(isCurve));
  byId("panels").replaceChildren(...cards.filter((card) => !isCurve(card)));
  cards.forEach(({ lastChild: place }, number) => place.append(...drawn(panels[number], place)));
}

function drawn({ name, axis, limits, log, lines, changes }, place) {
  if (!lines.length) return ["Not measured"];
  const all = (column) => lines.flatMap((line) => line[column] ?? []);
  const heights = ["y", "low", "high"].flatMap(all).filter((height) => height !== null);
  const [low, high] = [limits[0] ?? Math.min(...heights), limits[1] ?? Math.max(...heights)];
  const curves = lines.map(({ label, colour, dash, ...line }) => ({
    ...line,
    name: label || "Now",
    style: `${COLOURS[colour % COLOURS.length]} ${DASHES[dash % DASHES.length]}`,
  }));
  const timeline = name === "late" ? evenTimeAxis : timeAxis;
  const xAxis = axis === "time" ? timeline(all("x")) : generationAxis(Math.max(...all("x")));
  const yAxis = (log ? logAxis : linearAxis)(low, high > low ? high : low + 1);
  return chart(curves, { xAxis, yAxis, changes, width: place.clientWidth });
}

const changeText = (change) =>
  `At generation ${change.generation}, ${change.setting} went from ${change.old} to ${change.new}.`;

function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
