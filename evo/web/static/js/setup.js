// The play page's settings, and what the tab remembers across a reload.

import { byId, option } from "./dom.js";
import { COLOURS } from "./drawing.js";
import { Seat } from "./seat.js";

const MEMORY = "evo-gomoku game 1";
const SIZES = Array.from({ length: 22 }, (_, step) => 5 + step);
const THINKING = {
  "2 moves ahead": { depth: 2 },
  "4 moves ahead": { depth: 4 },
  "for half a second": { ms: 500 },
  "for 2 seconds": { ms: 2000 },
  "for 10 seconds": { ms: 10000 },
};
const FIRST_VISIT = {
  size: 15,
  rule: "freestyle",
  thinking: "for half a second",
  black: null,
  white: { player: "champion" },
  moves: [],
};

/** The address of a game to play, for links from the other pages. */
export const playLink = (game) => `./#${encodeURIComponent(JSON.stringify(game))}`;

export class Setup {
  #seats = {};

  constructor(players) {
    const linked = location.hash.slice(1);
    history.replaceState(null, "", location.pathname);
    const given = linked ? decodeURIComponent(linked) : sessionStorage.getItem(MEMORY);
    const start = { ...FIRST_VISIT, ...JSON.parse(given) };
    byId("size").append(...SIZES.map((size) => option(size, `${size} × ${size}`)));
    byId("thinking").append(...Object.keys(THINKING).map((title) => option(title, title)));
    for (const id of ["size", "rule", "thinking"]) byId(id).value = start[id];
    for (const colour of COLOURS) {
      this.#seats[colour] = new Seat(byId(colour), players, start[colour]);
    }
    this.firstMoves = start.moves;
  }

  get budget() {
    return THINKING[byId("thinking").value];
  }

  get isWatching() {
    return COLOURS.every((colour) => this.player(colour));
  }

  player(colour) {
    return this.#seats[colour].choice;
  }

  game(moves) {
    return { size: Number(byId("size").value), rule: byId("rule").value, moves };
  }

  remember(moves) {
    const players = { black: this.player("black"), white: this.player("white") };
    const all = { ...this.game(moves), ...players, thinking: byId("thinking").value };
    sessionStorage.setItem(MEMORY, JSON.stringify(all));
  }
}
