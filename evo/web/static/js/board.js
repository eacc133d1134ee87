// A board that takes moves by mouse, touch and keyboard.

import { html, svg } from "./dom.js";
import * as draw from "./drawing.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FINGER_WIDTH = 30; // pixels; on smaller cells a first tap aims and a second plays

export const emptyPosition = (size) => ({ size, moves: [], line: [], forbidden: [] });

export class Board {
  #root = svg("svg", { class: "board", role: "img", "aria-label": "Board" });
  #marks = svg("g");
  #ghost = svg("g");
  #prompt = html("p", { class: "tap-again", "aria-live": "polite" });
  #position = emptyPosition(0);
  #isOpen = false;
  #isEditable = false;
  #rowsGoUp = false;
  #aim = null;
  #pointerType = "";
  #onPlay;

  /** Without `onPlay`, the board is only a picture. */
  constructor(container, onPlay) {
    container.append(this.#root, this.#prompt);
    this.#onPlay = onPlay;
    if (onPlay) this.#listen();
  }

  /**
   * `position` is as the server gives it. An open board takes a move, and an editable one also a
   * click on a stone. A `variation` is a line of play from here, `rings` are [point, class], and
   * `chances` are [point, figure], best first.
   */
  show(position, options = {}) {
    const { isOpen = false, isEditable = false, isNumbered = false, rowsGoUp = false } = options;
    const { hint = null, variation = [], rings = [], chances = [] } = options;
    const isLaid = position.size === this.#position.size && rowsGoUp === this.#rowsGoUp;
    this.#rowsGoUp = rowsGoUp;
    if (!isLaid) this.#lay(position.size);
    const goesOn = this.#position.moves.every((point, ply) => point === position.moves[ply]);
    if (!goesOn && this.#pointerType === "touch") this.#aim = null;
    this.#position = position;
    this.#isOpen = isOpen;
    this.#isEditable = isEditable;
    this.#root.classList.toggle("open", isOpen);
    const parts = [hint ? draw.advice(hint) : [], draw.stones(position, isNumbered)];
    const notes = [draw.variation(position, variation), rings.map((ring) => draw.ring(...ring))];
    this.#marks.replaceChildren(svg("g", {}, parts, notes, chances.map(draw.chance)));
    this.#aimAt(this.#aim);
  }

  focus() {
    this.#root.focus({ preventScroll: true, focusVisible: false });
  }

  /** For a new position. On a phone, the button that began it may lie far below the board. */
  present() {
    this.forgetAim();
    this.focus();
    scrollTo(0, 0);
  }

  forgetAim() {
    this.#aimAt(null);
  }

  #lay(size) {
    const side = size - 1 + 2 * draw.MARGIN;
    this.#aim = null;
    this.#root.setAttribute("viewBox", `${-draw.MARGIN} ${-draw.MARGIN} ${side} ${side}`);
    const grid = draw.emptyBoard(size, this.#rowsGoUp);
    this.#root.replaceChildren(
      svg("g", { "aria-hidden": true }, grid, this.#marks, this.#ghost),
      svg("g", { class: "targets" }, draw.targets(size)),
    );
  }

  #listen() {
    const root = this.#root;
    root.setAttribute("role", "application");
    root.setAttribute("tabindex", 0);
    root.onpointerdown = (event) => (this.#pointerType = event.pointerType);
    root.onpointermove = root.onpointerleave = (event) => {
      if (event.pointerType === "mouse") this.#aimAt(event.target.dataset.point);
    };
    root.onclick = ({ target }) => {
      const { point } = target.dataset;
      if (this.#isFiddly && point !== this.#aim) this.#aimAt(point);
      else this.#play(point);
    };
    root.onkeydown = (event) => {
      this.#pointerType = "";
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key in ARROWS) this.#step(...ARROWS[event.key]);
      else if (event.key !== "Enter" && event.key !== " ") return;
      else if (!event.repeat) this.#play(this.#aim);
      event.preventDefault();
    };
  }

  #step(across, down) {
    const { size } = this.#position;
    const middle = Math.floor(size / 2);
    const within = (line) => Math.min(Math.max(line, 0), size - 1);
    if (!this.#aim) return this.#aimAt(draw.pointName(middle, middle));
    const [x, y] = draw.coordinates(this.#aim);
    this.#aimAt(draw.pointName(within(x + across), within(y + down)));
  }

  get #isFiddly() {
    const cell = this.#root.querySelector(".targets rect");
    return this.#pointerType === "touch" && cell.getBoundingClientRect().width < FINGER_WIDTH;
  }

  #aimAt(point) {
    const owner = draw.ownersOf(this.#position).get(point);
    const ghost = () =>
      owner
        ? draw.disc(point, 0.48, { class: "aim", fill: "none" })
        : draw.stone(point, draw.moverAfter(this.#position), "aim");
    this.#aim = point;
    this.#ghost.replaceChildren(point ? ghost() : "");
    const name = point && this.#nameOf(point);
    this.#root.setAttribute("aria-label", point ? `Board, ${name}, ${owner ?? "empty"}` : "Board");
    const awaitsTap = this.#takes(point) && this.#isFiddly;
    const purpose = owner ? "change it" : "play there";
    this.#prompt.textContent = awaitsTap ? `Tap ${name} again to ${purpose}` : "";
    const isLow = awaitsTap && draw.coordinates(point)[1] > this.#position.size / 2;
    this.#prompt.classList.toggle("above", Boolean(isLow));
  }

  #nameOf(point) {
    const [x, y] = draw.coordinates(point);
    return draw.pointName(x, this.#rowsGoUp ? this.#position.size - 1 - y : y);
  }

  #takes(point) {
    return point && this.#isOpen && (this.#isEditable || !draw.ownersOf(this.#position).has(point));
  }

  #play(point) {
    if (!this.#takes(point)) return;
    if (this.#pointerType === "touch") this.forgetAim(); // a finger does not move away
    this.#onPlay(point);
  }
}
