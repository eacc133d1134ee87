// The runs page, which follows a run while it trains.

import { ask } from "./api.js";
import { chart } from "./chart.js";
import { byId, facts, html, option } from "./dom.js";
import { attempt, frame } from "./page.js";
import { playLink } from "./setup.js";
import { weightTables } from "./weights.js";

const POLL_MS = 2000;
const IDLE_FACTOR = 10; // a long history is slow to read, and training needs the processor more
const TG_COLOURS = { 1: "blue", 2: "amber", 3: "teal" };

const select = byId("run");
let shown = {};
let timer;

async function poll() {
  const began = performance.now();
  if (!document.hidden) await attempt(refresh)();
  clearTimeout(timer);
  timer = setTimeout(poll, Math.max(POLL_MS, IDLE_FACTOR * (performance.now() - began)));
}

async function refresh() {
  listRuns((await ask("players")).runs);
  const name = select.value;
  const isShown = name === shown.name;
  byId("report").hidden = byId("play").hidden = !isShown;
  if (!name) return;
  if (!isShown) {
    shown = {};
    byId("recipe").textContent = "Reading the run…";
  }
  const query = isShown ? `?seen=${shown.generation}` : "";
  const run = await ask(`runs/${encodeURIComponent(name)}${query}`);
  if (name !== select.value || !run.settings) return;
  shown = { name, generation: run.generation };
  render(name, run);
  byId("report").hidden = byId("play").hidden = false;
}

function listRuns(names) {
  byId("no-runs").hidden = names.length > 0;
  byId("toolbar").hidden = !names.length;
  if (String(names) === String([...select.options].map(({ value }) => value))) return;
  const wanted = select.value || new URLSearchParams(location.search).get("run");
  select.replaceChildren(...names.map((name) => option(name, name)));
  if (names.includes(wanted)) select.value = wanted;
}

function render(name, run) {
  const { size, rule, strategy, population, aberrance, genome } = run.settings;
  byId("recipe").textContent =
    `${size}×${size} ${rule} · ${strategy} · population ${population} · ` +
    `aberrance ${aberrance} · ${genome} genome`;
  byId("play").href = playLink({ size, rule, white: { run: name } });
  const figures = {
    Generation: run.generation.toLocaleString("en"),
    "Games played": run.games.toLocaleString("en"),
    "Training time": duration(run.seconds),
    "Champion crowned in": run.champion.toLocaleString("en"),
  };
  const card = ([term, text]) => html("div", { class: "card" }, facts({ [term]: text }));
  byId("figures").replaceChildren(...Object.entries(figures).map(card));
  byId("changes").textContent = run.changes.map(changeText).join(" ");
  drawCharts(run);
  for (const [id, table] of Object.entries(weightTables(run.weights, run.generation))) {
    byId(id).replaceChildren(table);
  }
}

function drawCharts({ generation: lastGeneration, changes, fitness, tg }) {
  const axes = { lastGeneration, top: 1, changes: changes.map(({ generation }) => generation) };
  // A champion is tested when it is crowned, and holds that score until the next one is.
  const twice = (values) => values.flatMap((value) => [value, value]);
  const reigns = [...twice(tg.generation), lastGeneration].slice(1);
  const scores = Object.entries(TG_COLOURS).map(([level, colour]) => {
    const [y, low, high] = ["", "_low", "_high"].map((part) => twice(tg[`tg${level}${part}`]));
    return { name: `Level ${level}`, colour, x: reigns, y, low, high };
  });
  byId("tg").replaceChildren(...chart(scores, axes));

  const { generation: x, best, mean, spread, diversity } = fitness;
  const [low, high] = [-1, 1].map((sign) => mean.map((value, row) => value + sign * spread[row]));
  const curves = [
    { name: "Best", colour: "amber", x, y: best },
    { name: "Mean, with its spread", colour: "teal", x, y: mean, low, high },
  ];
  byId("fitness").replaceChildren(...chart(curves, { ...axes, top: Math.max(1, ...best) }));

  const variety = [{ name: "Diversity", colour: "blue", x, y: diversity }];
  const top = 1.1 * Math.max(0.01, ...diversity);
  byId("diversity").replaceChildren(...chart(variety, { ...axes, top }));
}

const changeText = (change) =>
  `At generation ${change.generation}, ${change.setting} went from ${change.old} to ${change.new}.`;

function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

frame("Runs");
select.onchange = () => {
  history.replaceState(null, "", `?${new URLSearchParams({ run: select.value })}`);
  poll();
};
poll();
