// Curves over a run's generations.

import { html, svg } from "./dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [34, 352, 8, 196];
const TICKS = 5;

const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * A curve is { name, colour, x, y }, with `low` and `high` for a band around it. The axes run from
 * 0 to `lastGeneration` and to `top`, and `changes` are generations to mark.
 */
export function chart(curves, { lastGeneration, top, changes }) {
  const span = Math.max(lastGeneration, 1);
  const across = (generation) => LEFT + ((RIGHT - LEFT) * generation) / span;
  const up = (value) => BOTTOM - ((BOTTOM - TOP) * Math.min(Math.max(value, 0), top)) / top;
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);

  const axes = [
    ticks(top).map((value) => [
      svg("path", { class: "rule", d: `M${LEFT} ${up(value)}H${RIGHT}` }),
      label(LEFT - 6, up(value) + 4, "end", brief.format(value)),
    ]),
    ticks(span)
      .filter(Number.isInteger)
      .map((at) => label(across(at), BOTTOM + 16, "middle", brief.format(at))),
    label((LEFT + RIGHT) / 2, BOTTOM + 32, "middle", "generation"),
    changes.map((at) => svg("path", { class: "change", d: `M${across(at)} ${TOP}V${BOTTOM}` })),
  ];
  const measured = curves.filter(({ x }) => x.length);
  const lines = measured.map(({ colour, x, y, low, high }) => {
    const along = (values) => values.map((value, row) => [across(x[row]), up(value)]);
    const band = low && [...along(low), ...along(high).reverse()];
    return svg(
      "g",
      { class: colour },
      band ? svg("polygon", { class: "band", points: band }) : [],
      svg("polyline", { class: "curve", points: along(y) }),
      svg("circle", { class: "dot", cx: across(x.at(-1)), cy: up(y.at(-1)), r: 3 }),
    );
  });
  const legend = measured.map(({ name, colour, y }) =>
    html("span", { class: colour }, `${name}: ${y.at(-1).toFixed(2)}`),
  );
  return [
    svg("svg", { class: "chart", viewBox: "0 0 360 232", "aria-hidden": true }, axes, lines),
    html("p", { class: "legend" }, legend),
  ];
}

/** Round numbers from 0 to at most `limit`. */
function ticks(limit) {
  const power = 10 ** Math.floor(Math.log10(limit / TICKS));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size * TICKS >= limit);
  return Array.from({ length: Math.floor(limit / step + 1e-9) + 1 }, (_, count) => count * step);
}
