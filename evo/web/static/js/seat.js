// The choice of who plays one colour. A choice is { player } or { run, generation }, as the
// server takes it, or null for a person.

import { ask, Refusal } from "./api.js";
import { html, option } from "./dom.js";

const TITLES = {
  champion: "Champion",
  evolved: "Evolved network",
  champion1: "First champion (a table)",
  champion2: "Second champion",
  champion3: "Third champion",
  unevolved: "Unevolved agent",
  tg1: "TG bot, level 1",
  tg2: "TG bot, level 2",
  tg3: "TG bot, level 3",
  random: "Random moves",
  level1: "Level 1 (easiest)",
  level10: "Level 10 (hardest)",
};

const isLevel = (player) => player.startsWith("level");
const titleOf = (player) => TITLES[player] ?? player.replace("level", "Level ");

export const hasGenome = (choice) =>
  Boolean(choice?.run) || /^(champion|evolved|unevolved)/.test(choice?.player ?? "");

/** As on the command line. */
export function nameOf(choice) {
  if (!choice) return "human";
  return choice.player ?? [choice.run, choice.generation].filter((part) => part != null).join("@");
}

/** The `runs` among these choices, with their sizes and rules, and any `problem` in playing. */
export async function aboutSeats(choices) {
  const found = await Promise.all(choices.filter((choice) => choice?.run).map(aboutRun));
  const problem = found.find((each) => each.problem)?.problem ?? "";
  return { runs: found.filter((each) => each.size), problem };
}

async function aboutRun({ run, generation = 0 }) {
  try {
    const { generation: latest, size, rule } = await ask(`players/${encodeURIComponent(run)}`);
    const exists = Number.isInteger(generation) && generation <= latest;
    const problem = exists ? "" : `${run} has generations 0 to ${latest}, not ${generation}.`;
    return { run, size, rule, problem };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { problem: `${run} cannot play: ${error.message}. Choose another player.` };
  }
}

export class Seat {
  #select;
  #generation;

  constructor(element, onChoice) {
    this.#select = element.querySelector("select");
    this.#generation = element.querySelector("input");
    this.#select.onchange = () => {
      const who = JSON.parse(this.#select.value);
      this.#generation.value = "";
      this.#generation.parentElement.hidden = !who?.run;
      onChoice(who);
    };
    // Each key counts, so that leaving the field is no event that a click could trip over.
    this.#generation.oninput = () => {
      const typed = this.#generation.value.trim();
      const generation = /^\d+$/.test(typed) ? Number(typed) : typed;
      const isLatest = "latest".startsWith(typed.toLowerCase());
      onChoice({ ...JSON.parse(this.#select.value), ...(!isLatest && { generation }) });
    };
  }

  list(players) {
    const builtIn = (player) => entry({ player }, titleOf(player));
    const groups = Object.entries({
      Levels: players.built_in.filter(isLevel).map(builtIn),
      "Built in": players.built_in.filter((player) => !isLevel(player)).map(builtIn),
      "Your runs": players.runs.map((run) => entry({ run }, run)),
    }).filter(([, entries]) => entries.length);
    this.#select.replaceChildren(
      entry(null, "You"),
      ...groups.map(([label, entries]) => html("optgroup", { label }, entries)),
    );
  }

  show(choice) {
    const { generation = "", ...who } = choice ?? {};
    const value = JSON.stringify(choice && who);
    if (this.#select.value !== value) this.#select.value = value;
    if (!this.#select.value) {
      this.#select.append(entry(who, `${nameOf(who)} (missing)`));
      this.#select.value = value;
    }
    if (document.activeElement !== this.#generation) this.#generation.value = generation;
    this.#generation.parentElement.hidden = !choice?.run;
  }
}

const entry = (choice, title) => option(JSON.stringify(choice), title);
