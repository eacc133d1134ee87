// The play page's settings. The controls only show the game, and tell what was asked of them.

import { byId, option } from "./dom.js";
import { COLOURS } from "./drawing.js";
import { Seat } from "./seat.js";

const SIZES = Array.from({ length: 22 }, (_, step) => 5 + step);
const THINKING = {
  "2 moves ahead": { depth: 2 },
  "4 moves ahead": { depth: 4 },
  "for half a second": { ms: 500 },
  "for 2 seconds": { ms: 2000 },
  "for 10 seconds": { ms: 10000 },
};
const RULE_NOTES = {
  freestyle: "Five or more in a row win.",
  standard: "Exactly five in a row win.",
  renju: "Five win. Black may not make six, two fours or two open threes.",
};
const SWAP2_NOTE = "Whoever sits at Black places the first three stones.";

export const sizeOptions = () => SIZES.map((size) => option(size, `${size} × ${size}`));

export const budgetOf = (game) => THINKING[game.thinking];

export class Setup {
  #seats;
  #listed = "";

  constructor({ onSeat, onThinking, onSetting }) {
    byId("size").append(...sizeOptions());
    byId("thinking").append(...Object.keys(THINKING).map((title) => option(title, title)));
    this.#seats = COLOURS.map((colour) => new Seat(byId(colour), (who) => onSeat(colour, who)));
    byId("thinking").onchange = ({ target }) => onThinking(target.value);
    byId("size").onchange = ({ target }) => onSetting("size", Number(target.value));
    byId("rule").onchange = ({ target }) => onSetting("rule", target.value);
    byId("opening").onchange = ({ target }) => onSetting("opening", target.value);
  }

  /** Whether the lists changed. Filling one anew would close it, so that waits for a change. */
  list(players) {
    if (this.#listed === JSON.stringify(players)) return false;
    this.#listed = JSON.stringify(players);
    for (const seat of this.#seats) seat.list(players);
    return true;
  }

  /** `runs` are those that are seated. */
  show(game, runs) {
    for (const id of ["size", "rule", "opening", "thinking"]) {
      // Setting the same value again would close a list that is open.
      if (byId(id).value !== String(game[id])) byId(id).value = game[id];
    }
    COLOURS.forEach((colour, index) => this.#seats[index].show(game[colour]));
    const notes = [RULE_NOTES[game.rule], game.opening === "swap2" ? SWAP2_NOTE : ""];
    const strangers = runs
      .filter(({ size, rule }) => size !== game.size || rule !== game.rule)
      .map(({ run, size, rule }) => `${run} was trained for ${rule} on ${size} × ${size}.`);
    byId("training").textContent = [...new Set(strangers)].join(" ");
    byId("rule-note").textContent = notes.join(" ");
  }
}
