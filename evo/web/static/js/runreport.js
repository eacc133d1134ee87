// Drawing what the server says of a run.

import { chart, generationAxis, linearAxis, timeAxis } from "./chart.js";
import { byId, capitalised, facts, html } from "./dom.js";
import { playLink } from "./memory.js";
import { weightTables } from "./weights.js";

const TG_COLOURS = { 1: "blue", 2: "amber", 3: "teal" };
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
  drawCharts(run);
  for (const [id, table] of Object.entries(weightTables(run.weights, run.generation, rule))) {
    byId(id).replaceChildren(table);
  }
}

/** `runs` are pairs of a name and a run. The chart is drawn at the width that it is shown at. */
export function drawElo(runs) {
  const budgets = new Set(runs.map(([, run]) => run.rating_nodes).filter(Boolean));
  const curves = runs.map(([name, { ratings, elo, rising, rating_nodes: nodes }], place) => {
    const [x, y, low, high] = ["seconds", "elo", "elo_low", "elo_high"].map((column) =>
      ratings.map((rating) => rating[column]),
    );
    const budget = budgets.size > 1 ? ` at ${nodes} nodes` : "";
    const figure = `${signed.format(elo)}${budget}, ${COURSES[rising]}`;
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

function drawCharts({ generation: lastGeneration, changes, fitness, tg }) {
  const draw = (id, curves, top) => {
    const marks = changes.map(({ generation }) => generation);
    const axes = { xAxis: generationAxis(lastGeneration), yAxis: linearAxis(0, top) };
    byId(id).replaceChildren(...chart(curves, { ...axes, changes: marks }));
  };
  // A champion is tested when it is crowned, and holds that score until the next one is.
  const twice = (values) => values.flatMap((value) => [value, value]);
  const reigns = [...twice(tg.generation), lastGeneration].slice(1);
  const scores = Object.entries(TG_COLOURS).map(([level, style]) => {
    const [y, low, high] = ["", "_low", "_high"].map((part) => twice(tg[`tg${level}${part}`]));
    return { name: `Level ${level}`, style, x: reigns, y, low, high };
  });
  draw("tg", scores, 1);

  const { generation: x, best, mean, spread, diversity } = fitness;
  const [low, high] = [-1, 1].map((sign) => mean.map((value, row) => value + sign * spread[row]));
  const curves = [
    { name: "Best", style: "amber", x, y: best },
    { name: "Mean, with its spread", style: "teal", x, y: mean, low, high },
  ];
  draw("fitness", curves, Math.max(1, ...best));

  const variety = [{ name: "Diversity", style: "blue", x, y: diversity }];
  draw("diversity", variety, 1.1 * Math.max(0.01, ...diversity));
}

const changeText = (change) =>
  `At generation ${change.generation}, ${change.setting} went from ${change.old} to ${change.new}.`;

function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
