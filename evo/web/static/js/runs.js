// The runs page, which follows a run while it trains. The address says which runs are chosen.

import { ask } from "./api.js";
import { byId, html, option } from "./dom.js";
import { attempt, frame } from "./page.js";
import { drawElo, drawPanels, drawRun, MOST_OVERLAID } from "./runreport.js";

const POLL_MS = 2000;
const IDLE_FACTOR = 10; // a long history is slow to read, and training needs the processor more

const linked = new URLSearchParams(location.search);
let chosen = ["run", "with"].flatMap((key) => linked.getAll(key)); // the run, then its overlays
let names = []; // of the runs in the served folder
const answers = new Map(); // by name: a run, or the error that it was refused with
const drawn = {}; // what each part of the page shows
let timer;

async function poll() {
  const began = performance.now();
  if (!document.hidden) await attempt(refresh)();
  clearTimeout(timer);
  timer = setTimeout(poll, Math.max(POLL_MS, IDLE_FACTOR * (performance.now() - began)));
}

async function refresh() {
  const listing = await ask("runs");
  names = listing.runs;
  byId("first-command").textContent = listing.first_command;
  choose(chosen.length ? chosen : names.slice(0, 1));
  await Promise.all(chosen.map(read));
  render();
}

async function read(name) {
  const query = new URLSearchParams({ stamp: answers.get(name)?.stamp ?? "" });
  const answer = await ask(`runs/${encodeURIComponent(name)}?${query}`).catch((error) => error);
  if (answer.stamp || answer instanceof Error) answers.set(name, answer);
}

function choose(wanted) {
  chosen = [...new Set(wanted)].slice(0, MOST_OVERLAID);
  const query = new URLSearchParams(chosen.map((name, place) => [place ? "with" : "run", name]));
  history.replaceState(null, "", `?${query}`);
  render();
}

function render() {
  const [name] = chosen;
  const run = answers.get(name);
  const faults = chosen.map((each) => answers.get(each)?.message).filter(Boolean);
  byId("no-runs").hidden = names.length > 0;
  byId("toolbar").hidden = !names.length;
  byId("faults").textContent = faults.join("\n");
  byId("report").hidden = byId("play").hidden = !run?.stamp;
  ifChanged("choices", [names, chosen], drawChoices);
  ifChanged("run", [name, run?.stamp, !run], () => {
    byId("recipe").textContent = run ? "" : "Reading the run…";
    if (run?.stamp) drawRun(name, run);
  });
  const runs = chosen.map((each) => [each, answers.get(each)]).filter(([, each]) => each?.stamp);
  const stamps = runs.map(([each, { stamp }]) => [each, stamp]);
  ifChanged("elo", [stamps, byId("elo").clientWidth], () => drawElo(runs));
  ifChanged("panels", [name, run?.stamp, innerWidth], () => run?.stamp && drawPanels(run));
}

/** Drawing a part again would close its open list, or drop the text selected in it. */
function ifChanged(part, content, draw) {
  if (drawn[part] === JSON.stringify(content)) return;
  drawn[part] = JSON.stringify(content);
  draw();
}

function drawChoices() {
  const [name, ...overlays] = chosen;
  const listed = names.map((each) => option(each, each));
  if (name && !names.includes(name)) listed.unshift(option(name, `${name} (missing)`));
  byId("run").replaceChildren(...listed);
  byId("run").value = name;

  const others = names.filter((each) => !chosen.includes(each)).map((each) => option(each, each));
  byId("compare").replaceChildren(option("", "Compare with…"), ...others);
  byId("compare").hidden = !others.length || chosen.length === MOST_OVERLAID;
  const remover = (overlay) => {
    const button = html("button", { "aria-label": `Remove ${overlay}` }, `${overlay} ×`);
    button.onclick = () => choose(chosen.filter((each) => each !== overlay));
    return button;
  };
  byId("overlays").replaceChildren(...overlays.map(remover));
}

function pick(wanted) {
  choose(wanted);
  poll();
}

frame("Runs");
byId("run").onchange = ({ target }) => pick([target.value, ...chosen.slice(1)]);
byId("compare").onchange = ({ target }) => pick([...chosen, target.value]);
addEventListener("resize", () => chosen.length && render());
poll();
