// The curves of a training folder.

/** A centred mean over a thirtieth of the curve. */
function smoothed(points) {
  const reach = Math.floor(points.length / 60);
  return points.map(([step], i) => {
    const near = points.slice(Math.max(0, i - reach), i + reach + 1).filter(([, value]) => value !== null);
    return [step, near.reduce((sum, [, value]) => sum + value, 0) / near.length];
  });
}

function curveCard([name, points], colour) {
  const plot = fitted((host) => {
    const [x, y] = [extent(points.map(([step]) => step), 0.01), extent(points.map(([, value]) => value))];
    const axes = chart(host, { x, y, height: 150, xLabel: "step" });
    axes.line(points, colour, { opacity: 0.25, "stroke-width": 1 });
    axes.line(smoothed(points), colour);
  });
  const last = points.at(-1)?.[1];
  return card([name, " ", html("small", {}, `ends at ${Number.isFinite(last) ? COMPACT.format(last) : "NaN"}`)], plot);
}

fill(document.body, {}, DATA.runs.map(({ name, curves }, number) => [
  html("h1", {}, name, " ", name !== DATA.name && html("small", { class: "faint" }, `in ${DATA.name}`)),
  Object.keys(curves).length === 0 && html("p", { class: "faint" }, "No points yet."),
  box("tiles many", Object.entries(curves).map((curve) => curveCard(curve, COLOURS[number % COLOURS.length]))),
]));
