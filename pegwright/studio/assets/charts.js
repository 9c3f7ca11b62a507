// Axes, lines and legends, in SVG.

const COLOURS = ["#2563c9", "#e0781a", "#1b8a4b", "#8a4fd0", "#0e94a6", "#c2388b"];
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

function ticks([low, high], count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => (first + i) * step || 0);
}

/** The range of the finite values, a little widened. */
function extent(values, margin = 0.06) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (low > high) return [0, 1];
  const room = (high - low) * margin || Math.abs(high) * margin || 1;
  return [low - room, high + room];
}

/** Empty axes that fill the width of `host`. Without `y`, that axis is left to the caller. */
function chart(host, { x, y, height, xLabel, yLabel, left = 52, numbered = true }) {
  const width = host.clientWidth;
  const [right, top, bottom] = [width - 14, 5, height - (xLabel ? 32 : numbered ? 18 : 4)];
  const X = (value) => left + ((value - x[0]) / (x[1] - x[0])) * (right - left);
  const Y = (value) => bottom - ((value - y[0]) / (y[1] - y[0])) * (bottom - top);
  const root = svg("svg", { width, height });
  const add = (...shape) => root.appendChild(svg(...shape));
  const label = (text, x, y, anchor, more) => add("text", { x, y, "text-anchor": anchor, ...more }, text);
  const rule = (x1, y1, x2, y2, stroke = "#e8ecf2", more = {}) =>
    add("line", { x1, y1, x2, y2, stroke, ...more });
  for (const value of ticks(x, Math.max(2, (right - left) / 52))) {
    rule(X(value), top, X(value), bottom);
    if (numbered) label(COMPACT.format(value), X(value), bottom + 13, "middle");
  }
  for (const value of y ? ticks(y, Math.max(5, (bottom - top) / 32)) : []) {
    rule(left, Y(value), right, Y(value));
    label(COMPACT.format(value), left - 6, Y(value) + 4, "end");
  }
  if (xLabel) label(xLabel, (left + right) / 2, height - 3, "middle");
  if (yLabel) label(yLabel, -(top + bottom) / 2, 11, "middle", { transform: "rotate(-90)" });

  /** A value that is not a number breaks the line. */
  function line(points, stroke, more = {}) {
    let [path, pen] = ["", "M"];
    for (const [across, up] of points) {
      if (Number.isFinite(up)) path += `${pen}${X(across).toFixed(1)} ${Y(up).toFixed(1)}`;
      pen = Number.isFinite(up) ? "L" : "M";
    }
    add("path", { d: path, stroke, fill: "none", "stroke-width": 1.5, "stroke-linejoin": "round", ...more });
  }

  host.replaceChildren(root);
  const valueAt = (event) =>
    x[0] + ((event.clientX - root.getBoundingClientRect().left - left) / (right - left)) * (x[1] - x[0]);
  return { root, X, Y, top, bottom, add, label, rule, line, valueAt };
}

/** An element that `draw` fills once it has a width, and again when that changes. */
function fitted(draw) {
  const host = html("div");
  let width = 0;
  new ResizeObserver(() => {
    if (host.clientWidth === width) return;
    width = host.clientWidth;
    if (width) requestAnimationFrame(() => draw(host));
  }).observe(host);
  return host;
}

const swatch = (colour) => html("i", { style: `background: ${colour}` });

const legend = (entries) =>
  box("legend", entries.map(([name, colour]) => html("span", {}, swatch(colour), name)));
