// Curves over a run's generations, or over its training time.

import { html, svg } from "./dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [44, 14, 8, 38]; // margins
const TICKS = 8; // at most
const TICK_ROOM = 46; // for the label of one
const SHORTEST_SECONDS = 0.01;
const TIME_TICKS = [
  ...[0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30].map((count) => [count, `${count} s`]),
  ...[1, 3, 10, 30].map((count) => [60 * count, `${count} min`]),
  ...[1, 3, 10, 30, 100, 300, 1000].map((count) => [3600 * count, `${count} h`]),
];

const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

// An axis has a `share`, which places a value from 0 to 1 along it, and `ticks` of [value, text].

export function linearAxis(low, high) {
  const span = high - low;
  const power = 10 ** Math.floor(Math.log10(span / TICKS));
  const step = [1, 2, 2.5, 5, 10].map((factor) => factor * power).find((size) => size * TICKS >= span);
  const [first, last] = [Math.ceil(low / step), Math.floor(high / step + 1e-9)];
  const values = Array.from({ length: last - first + 1 }, (_, count) => (first + count) * step);
  return {
    share: (value) => (value - low) / span,
    ticks: values.map((value) => [value, brief.format(value)]),
  };
}

export function logAxis(low, high) {
  const { share, ticks } = linearAxis(Math.log10(low), Math.log10(Math.max(high, 2 * low)));
  const rounded = ticks.map(([power]) => Number((10 ** power).toPrecision(1)));
  const values = [...new Set(rounded)].filter((value) => low <= value && value <= high);
  return {
    share: (value) => share(Math.log10(value)),
    ticks: values.map((value) => [value, brief.format(value)]),
  };
}

export function generationAxis(lastGeneration) {
  const { share, ticks } = linearAxis(0, Math.max(lastGeneration, 1));
  return { title: "generation", share, ticks: ticks.filter(([at]) => Number.isInteger(at)) };
}

export function evenTimeAxis(seconds) {
  const last = Math.max(...seconds);
  const [size, unit] = last >= 7200 ? [3600, "h"] : last >= 180 ? [60, "min"] : [1, "s"];
  const { share, ticks } = linearAxis(0, last / size);
  return {
    title: "training time",
    share: (at) => share(at / size),
    ticks: ticks.map(([at, text]) => [at * size, `${text} ${unit}`]),
  };
}

/** Logarithmic, and at least a factor of ten long. */
export function timeAxis(seconds) {
  const last = Math.max(1, ...seconds);
  const first = Math.max(Math.min(last / 10, ...seconds), SHORTEST_SECONDS);
  return {
    title: "training time",
    share: (at) => Math.log(at / first) / Math.log(last / first),
    ticks: TIME_TICKS.filter(([at]) => first <= at && at <= last),
  };
}

/**
 * A curve is { name, style, x, y }. It may have `low` and `high` for a band around it, and a
 * `figure` for the legend. A `mark` is one point that stands out. `changes` are places to mark along `xAxis`.
 */
export function chart(curves, { xAxis, yAxis, changes = [], width = 360, height = 232 }) {
  const [right, bottom] = [width - RIGHT, height - BOTTOM];
  const within = (share) => Math.min(Math.max(share, 0), 1);
  const across = (at) => LEFT + (right - LEFT) * within(xAxis.share(at));
  const up = (value) => bottom - (bottom - TOP) * within(yAxis.share(value));
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
  const stride = Math.ceil((xAxis.ticks.length * TICK_ROOM) / (right - LEFT));

  const axes = [
    yAxis.ticks.map(([value, text]) => [
      svg("path", { class: "rule", d: `M${LEFT} ${up(value)}H${right}` }),
      label(LEFT - 6, up(value) + 4, "end", text),
    ]),
    xAxis.ticks
      .filter((_, count) => count % stride === 0)
      .map(([at, text]) => label(across(at), bottom + 16, "middle", text)),
    label((LEFT + right) / 2, bottom + 34, "middle", xAxis.title),
    changes.map((at) => svg("path", { class: "change", d: `M${across(at)} ${TOP}V${bottom}` })),
  ];
  const measured = curves.filter(({ x }) => x.length);
  const lines = measured.map(({ style, x, y, low, high, mark }) => {
    const along = (values) => values.map((value, row) => [across(x[row]), up(value)]);
    const band = low && [...along(low), ...along(high).reverse()];
    const [cx, cy] = along(y).at(-1);
    const pen = (row) => (row && y[row - 1] !== null ? "L" : "M"); // null lifts it
    const d = along(y).map((point, row) => (y[row] === null ? "" : pen(row) + point));
    return svg(
      "g",
      { class: style },
      band ? svg("polygon", { class: "band", points: band }) : [],
      svg("path", { class: "curve", d: d.join("") }),
      band?.length === 2 ? svg("polyline", { class: "whisker", points: band }) : [],
      y.at(-1) === null ? [] : svg("circle", { class: "dot", cx, cy, r: mark ? 5 : 3 }),
    );
  });
  const stroke = () => svg("path", { class: "curve", d: "M0 4H24" });
  const dot = () => svg("circle", { class: "dot", cx: 12, cy: 4, r: 4 });
  const legend = measured.map(({ name, style, y, figure, mark }) => {
    const last = y.at(-1) === null ? "" : figure || brief.format(y.at(-1));
    const key = svg("svg", { class: style }, mark ? dot() : stroke());
    return html("span", {}, key, [name, last].filter(Boolean).join(": "));
  });
  const viewBox = `0 0 ${width} ${height}`;
  return [
    svg("svg", { class: "chart", viewBox, "aria-hidden": true }, axes, lines),
    html("p", { class: "legend" }, legend),
  ];
}
