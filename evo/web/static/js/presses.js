// Presses of keys and buttons. A double click is one wish: its second half must not press what its
// first half brought there.

import { byId } from "./dom.js";

const TEXT_FIELDS = "textarea, input:not([type=file], [type=range], [type=checkbox])";
const CONTROLS = "label, a, button, select, input, textarea, .board";
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 24;

let first = null; // the press that began the present run of them: { control, event }
let isFinger = false;
let isStray = false;

/** Not every phone counts taps in `detail`. */
function isSequel({ detail, timeStamp, clientX, clientY }) {
  if (detail > 1 || !isFinger || !first) return detail > 1;
  const distance = Math.hypot(clientX - first.event.clientX, clientY - first.event.clientY);
  return timeStamp - first.event.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS;
}

function judge(event) {
  const control = event.target.closest("label") ?? event.target.closest(CONTROLS);
  if (!isSequel(event)) [first, isStray] = [{ control, event }, false];
  else isStray = control !== first?.control || Boolean(control?.hasAttribute("data-once"));
  swallowStray(event);
}

function swallowStray(event) {
  if (!isStray || !event.detail) return; // a click by key has no detail
  event.preventDefault();
  event.stopPropagation();
}

function swallowHeldKey(event) {
  if (event.repeat && event.key === "Enter" && "once" in event.target.dataset) event.preventDefault();
}

/** A control marked `data-once` also takes its own double click, or a held key, for one press. */
export function guardDoubleClicks() {
  addEventListener("pointerdown", ({ pointerType }) => (isFinger = pointerType === "touch"), true);
  addEventListener("mousedown", judge, true);
  addEventListener("click", swallowStray, true);
  addEventListener("keydown", swallowHeldKey, true);
}

/** Let keys press buttons, which are given by id. A focused list keeps its letters, ↑ and ↓. */
export function shortcuts(buttons) {
  addEventListener("keydown", (event) => {
    const button = byId(buttons[event.key.toLowerCase()]);
    const isLetter = event.key.length === 1; // or any other sign that types
    const isTyping = event.target.matches(isLetter ? `${TEXT_FIELDS}, select` : TEXT_FIELDS);
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (!button?.offsetParent || isTyping || isChord || event.defaultPrevented) return;
    event.preventDefault();
    if (!(isLetter && event.repeat)) button.click();
  });
}
