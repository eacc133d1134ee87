// What every page has: the navigation bar, and a line for errors.

import { NO_ANSWER, request } from "./api.js";
import { html } from "./dom.js";
import { guardDoubleClicks } from "./presses.js";

const PAGES = {
  Play: "./",
  Records: "records.html",
  Review: "review.html",
  Analysis: "analysis.html",
  Runs: "runs.html",
  "Test-bed": "testbed.html",
};
const RETRY_MS = 1000;

const alertLine = html("p", { id: "alert", role: "alert" });
let retry;

export function frame(current) {
  const links = Object.entries(PAGES).map(([name, href]) =>
    html("a", name === current ? { href, "aria-current": "page" } : { href }, name),
  );
  const brand = [html("img", { src: "icon.svg", alt: "" }), html("strong", {}, "evo-gomoku")];
  document.body.prepend(html("nav", {}, brand, links));
  document.body.append(alertLine);
  guardDoubleClicks();
  // A page that Back revives has lost its requests, and may be behind what the tab remembers.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

export function showAlert(text) {
  alertLine.textContent = text;
  if (text === NO_ANSWER) awaitServer();
}

/** When it answers again, the alert goes and the window gets the event `serverback`. */
function awaitServer() {
  const welcome = () => {
    if (alertLine.textContent === NO_ANSWER) showAlert("");
    dispatchEvent(new Event("serverback"));
  };
  clearTimeout(retry);
  retry = setTimeout(() => request("players").then(welcome, awaitServer), RETRY_MS);
}

/** `action` as an event handler that shows its failure, until the next action begins. */
export function attempt(action) {
  return async (...values) => {
    showAlert("");
    try {
      await action(...values);
    } catch (error) {
      if (error.name !== "AbortError") showAlert(error.message);
    }
  };
}
