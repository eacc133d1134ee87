// The runs page, which follows a run while it trains. The address says which runs are chosen.

import { ask } from "./api.js";
import { byId, html, option } from "./dom.js";
import { attempt, frame } from "./page.js";
import { drawPanels, drawRun, MOST_OVERLAID } from "./runreport.js";

const POLL_MS = 2000;
const IDLE_FACTOR = 10; // a long history is slow to read, and training needs the processor more
const WAITING = {
  training: "This run is starting. Its curves appear here once its first generation is done.",
  stopped: "This run has not finished a generation. Repeat its train command to go on.",
};

const linked = new URLSearchParams(location.search);
let chosen = ["run", "with"].flatMap((key) => linked.getAll(key)); // the run, then its overlays
let names = []; // of the runs in the served folder
let answer; // for the chosen runs: a report, or the error that it was refused with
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
  if (chosen.length) await read(chosen);
  render();
}

async function read(runs) {
  const [name, ...overlays] = runs;
  const query = new URLSearchParams(overlays.map((overlay) => ["with", overlay]));
  query.set("stamp", answer?.stamp ?? "");
  const news = await ask(`runs/${encodeURIComponent(name)}?${query}`).catch((error) => error);
  if (runs === chosen && (news.stamp || news instanceof Error)) answer = news;
}

function choose(wanted) {
  const runs = [...new Set(wanted)].slice(0, MOST_OVERLAID);
  if (JSON.stringify(runs) !== JSON.stringify(chosen)) [chosen, answer] = [runs, undefined];
  const query = new URLSearchParams(chosen.map((name, place) => [place ? "with" : "run", name]));
  history.replaceState(null, "", `?${query}`);
  render();
}

function render() {
  const run = answer?.panels && answer;
  byId("no-runs").hidden = names.length > 0;
  byId("toolbar").hidden = !names.length;
  byId("faults").textContent = answer?.message ?? run?.warnings.join("\n") ?? "";
  byId("waiting").textContent = answer?.generation === null ? WAITING[answer.state] : "";
  byId("report").hidden = !run;
  byId("play").hidden = !run || run.settings.genome === "model"; // whose code only Python has
  ifChanged("choices", [names, chosen], drawChoices);
  ifChanged("run", [chosen, answer?.stamp, !answer], () => {
    byId("recipe").textContent = answer ? "" : "Reading the run…";
    if (run) drawRun(chosen[0], run);
  });
  ifChanged("panels", [chosen, run?.stamp, innerWidth], () => run && drawPanels(run));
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
