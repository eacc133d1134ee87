// A subject's marks in the present game. Withdrawing one takes two presses, in two places.

import { byId, html } from "./dom.js";

export const KINDS = { decided: "Decided", noticed: "Noticed" };

export const titleOf = ({ kind, move }) =>
  `${KINDS[kind]}, ${move ? `after move ${move}` : "before the first move"}`;

/** Lines that are right already stay, with their focus and their question. */
export function showMarks(marks, onWithdraw) {
  const list = byId("marks");
  const titles = marks.map(titleOf);
  for (const line of [...list.children]) if (!titles.includes(line.dataset.title)) line.remove();
  const shown = [...list.children].map((line) => line.dataset.title);
  for (const mark of marks) {
    if (!shown.includes(titleOf(mark))) list.prepend(markLine(mark, onWithdraw));
  }
}

function markLine(mark, onWithdraw) {
  const title = titleOf(mark);
  const ask = html("button", { class: "quiet", "data-once": "" });
  const confirm = html("button", { class: "confirm" }, "Yes, withdraw this mark");
  const offer = (isAsking) => {
    confirm.hidden = !isAsking;
    ask.textContent = isAsking ? "Keep it" : "Withdraw…";
  };
  offer(false);
  ask.onclick = () => offer(confirm.hidden);
  confirm.onclick = () => onWithdraw(mark, title);
  return html("li", { "data-title": title }, html("span", {}, title), ask, confirm);
}
