// Black's chance of winning through a game. A click or a drag chooses a move.

import { svg } from "./dom.js";
import { isMistake } from "./verdicts.js";

const [WIDTH, HEIGHT, CAPTION] = [292, 96, 20];
const MARK = 4.5; // the radius of a mistake's dot

export class Graph {
  #root = svg("svg", {
    class: "graph",
    viewBox: `0 0 ${WIDTH} ${HEIGHT + CAPTION}`,
    role: "img",
    "aria-label": "Black's chance of winning after each move",
  });
  #count = 1;

  constructor(container, onChoice) {
    container.append(this.#root);
    this.#root.onpointerdown = ({ target, clientX }) =>
      onChoice(Number(target.dataset.number ?? this.#numberAt(clientX)));
    this.#root.onpointermove = ({ target, buttons, clientX }) =>
      buttons && !target.dataset.number && onChoice(this.#numberAt(clientX));
  }

  /** `moves` are the last so many of the game's `count`, and `current` is a move's number. */
  show(moves, count, current) {
    this.#count = Math.max(count, 1);
    const across = (number) => (WIDTH * number) / this.#count;
    const up = (chance) => HEIGHT * (1 - chance);
    const from = across(count - moves.length);
    const curve = moves.map((move) => [across(move.number), up(move.black_wins)]);
    const start = moves.slice(0, 1).map((move) => [from, up(move.black_wins_at_best)]);
    const dot = ({ number, black_wins: chance, verdict }) => {
      const place = { cx: across(number), cy: up(chance), r: MARK };
      return svg("circle", { class: `mistake ${verdict}`, "data-number": number, ...place });
    };
    const label = (x, anchor, text) =>
      svg("text", { x, y: HEIGHT + CAPTION - 3, "text-anchor": anchor }, text);
    this.#root.replaceChildren(
      svg("rect", { class: "unjudged", width: WIDTH, height: HEIGHT }),
      svg("rect", { class: "whites", x: from, width: WIDTH - from, height: HEIGHT }),
      svg("polygon", {
        class: "blacks",
        points: [[from, HEIGHT], ...start, ...curve, [WIDTH, HEIGHT]],
      }),
      svg("path", { class: "even", d: `M0 ${up(0.5)}H${WIDTH}` }),
      svg("path", { class: "cursor", d: `M${across(current)} -3V${HEIGHT + 3}` }),
      ...moves.filter(isMistake).map(dot),
      label(0, "start", 0),
      label(WIDTH / 2, "middle", "Black's chance, move by move"),
      label(WIDTH, "end", count),
    );
  }

  #numberAt(clientX) {
    const { left, width } = this.#root.getBoundingClientRect();
    return Math.round((this.#count * (clientX - left)) / width);
  }
}
