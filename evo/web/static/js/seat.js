// The choice of who plays one colour. A choice is { player } or { run, generation }, as the
// server takes it, or null for a person.

import { html, option } from "./dom.js";

const TITLES = {
  champion: "Champion",
  unevolved: "Unevolved agent",
  tg1: "TG bot, level 1",
  tg2: "TG bot, level 2",
  tg3: "TG bot, level 3",
  random: "Random moves",
};

export const hasGenome = (choice) =>
  Boolean(choice?.run) || ["champion", "unevolved"].includes(choice?.player);

/** As on the command line. */
export function nameOf(choice) {
  if (!choice) return "human";
  return choice.player ?? [choice.run, choice.generation].filter((part) => part != null).join("@");
}

export class Seat {
  #select;
  #generation;

  constructor(element, players, choice) {
    this.#select = element.querySelector("select");
    this.#generation = element.querySelector("input");
    const entry = (value, title) => option(JSON.stringify(value), title);
    const builtIn = players.built_in.map((player) => entry({ player }, TITLES[player] ?? player));
    const runs = players.runs.map((run) => entry({ run }, run));
    this.#select.append(entry(null, "You"), html("optgroup", { label: "Built in" }, builtIn));
    if (runs.length) this.#select.append(html("optgroup", { label: "Your runs" }, runs));

    const { generation = "", ...who } = choice ?? {};
    this.#select.value = JSON.stringify(choice && who);
    if (!this.#select.value) this.#select.value = JSON.stringify({ player: "champion" });
    this.#generation.value = generation;
    this.#select.onchange = () => {
      this.#generation.value = "";
      this.#offerGeneration();
    };
    this.#offerGeneration();
  }

  get choice() {
    const who = JSON.parse(this.#select.value);
    const generation = this.#generation.value;
    return who?.run && generation ? { ...who, generation: Number(generation) } : who;
  }

  #offerGeneration() {
    this.#generation.parentElement.hidden = !this.choice?.run;
  }
}
