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

  constructor(players, { onSeat, onThinking, onRestart }) {
    byId("size").append(...sizeOptions());
    byId("thinking").append(...Object.keys(THINKING).map((title) => option(title, title)));
    this.#seats = COLOURS.map(
      (colour) => new Seat(byId(colour), players, (player) => onSeat(colour, player)),
    );
    byId("thinking").onchange = ({ target }) => onThinking(target.value);
    byId("size").onchange = ({ target }) => onRestart({ size: Number(target.value) });
    byId("rule").onchange = ({ target }) => onRestart({ rule: target.value });
    byId("opening").onchange = ({ target }) => onRestart({ opening: target.value });
  }

  show(game) {
    for (const id of ["size", "rule", "opening", "thinking"]) {
      // Setting the same value again would close a list that is open.
      if (byId(id).value !== String(game[id])) byId(id).value = game[id];
    }
    COLOURS.forEach((colour, index) => this.#seats[index].show(game[colour]));
    const notes = [RULE_NOTES[game.rule], game.opening === "swap2" ? SWAP2_NOTE : ""];
    byId("rule-note").textContent = notes.join(" ");
  }
}
