// The switch that counts rows from the bottom. It changes what is shown, never what is sent.

import { byId } from "./dom.js";

const MEMORY = "evo-gomoku rows";

export const rowsGoUp = () => localStorage.getItem(MEMORY) === "up";

/** As a route takes it. */
export const rowsDirection = () => (rowsGoUp() ? "up" : "down");

/** Words of our own about a board, with their points named as the switch says. */
export const renamed = (text, size) =>
  rowsGoUp() ? text.replace(/\b([a-z])(\d\d?)\b/g, (_, x, y) => x + (size + 1 - y)) : text;

export function offerRows(onChange) {
  byId("rows").checked = rowsGoUp();
  byId("rows").onchange = ({ target }) => {
    localStorage.setItem(MEMORY, target.checked ? "up" : "down");
    onChange();
  };
}
