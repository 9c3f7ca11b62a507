// The report of one evaluation, or of two side by side.

const { evaluations, comparison } = DATA;
const FIRST_TRY = "#b4bdca";
const RECOVERED = "#e6b23c";
const COMMANDS_SHOWN = 4;
const CAUSE_COLOURS = ["#cf3434", "#8a4fd0", "#0e94a6", "#c2388b", "#7a4a21", "#1c2430"];

const causes = [...new Set(evaluations.flatMap(({ summary }) => Object.keys(summary.failures)))];
const colourOf = (cause) => CAUSE_COLOURS[causes.indexOf(cause) % CAUSE_COLOURS.length];
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const signed = (share) => `${share < 0 ? "−" : "+"}${Math.abs(100 * share).toFixed(1)}`;
const median = (time) => (time === null ? "none" : seconds(time));

function rateCard({ name, setting, summary, goalRule }, number) {
  const [low, high] = summary.ci95;
  const interval = fitted((host) => {
    const axes = chart(host, { x: [0, 100], height: 42, left: 8 });
    axes.rule(axes.X(100 * low), 14, axes.X(100 * high), 14, COLOURS[number], { "stroke-width": 8, opacity: 0.35 });
    axes.add("circle", { cx: axes.X(100 * summary.success_rate), cy: 14, r: 6, fill: COLOURS[number] });
  });
  const missing = Object.keys(summary.shortfalls).join("; ");
  const rows = [
    ["At the first try", percent(summary.first_try_rate)],
    ["False successes", `${summary.false_successes}${missing && `: ${missing}`}`],
    ["Cycle time, median", median(summary.cycle_time_s)],
    ["Insertion time, median", median(summary.insert_time_s)],
    ["Peak force, mean", `${summary.peak_force_n.toFixed(1)} N`],
  ];
  return card([name, " ", html("small", {}, describeSetting(setting))],
    html("p", {},
      html("span", { class: "figure", style: `color: ${COLOURS[number]}` }, percent(summary.success_rate)),
      `of ${summary.episodes} succeeded; 95% interval ${percent(low)} to ${percent(high)}`),
    interval,
    html("table", {}, rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))))),
    missing && html("p", { class: "faint" }, goalRule));
}

function comparisonCard({ difference: [change, low, high], shared, mended, broken }) {
  const [first, second] = evaluations.map(({ name }) => name);
  const kind = low > 0 ? "success" : high < 0 ? "failure" : "unknown";
  const headline = {
    success: `${second} succeeds more often than ${first}`,
    failure: `${second} succeeds less often than ${first}`,
    unknown: `These episodes do not tell ${first} and ${second} apart`,
  }[kind];
  const listed = (seeds) =>
    seeds.length ? `${seeds.length} (${seeds.slice(0, 6).join(", ")}${seeds.length > 6 ? ", …" : ""})` : "none";
  return box(`card verdict ${kind}`,
    html("h1", {}, headline),
    html("p", {}, `The rate changes by ${signed(change)} points; 95% interval ${signed(low)} to ${signed(high)}.`),
    shared > 0 && html("p", { class: "faint" },
      `Of the ${shared} seeds in both, only ${first} fails ${listed(mended)}, and only ${second} fails ${listed(broken)}.`));
}

function failureCard({ name, summary, commands }) {
  const lines = (seeds) => seeds.map((seed) => html("code", { class: "command" }, commands[seed]));
  const groups = Object.entries(summary.failures).sort((a, b) => b[1].length - a[1].length);
  return card(["Failures ", html("small", {}, name)],
    groups.length === 0 && html("p", { class: "faint" }, "None."),
    groups.map(([cause, seeds]) => [
      html("h3", { style: `color: ${colourOf(cause)}` },
        `${cause}: ${seeds.length} (${percent(seeds.length / summary.episodes)})`),
      lines(seeds.slice(0, COMMANDS_SHOWN)),
      seeds.length > COMMANDS_SHOWN && html("details", {},
        html("summary", {}, `${seeds.length - COMMANDS_SHOWN} more`), lines(seeds.slice(COMMANDS_SHOWN))),
    ]));
}

function mapCard({ name, placement: { centre, spread }, episodes }, part) {
  const [x, y] = centre.map((middle) => [middle - 1.08 * spread, middle + 1.08 * spread]);
  const failuresOnTop = episodes.toSorted((a, b) => Boolean(a.cause) - Boolean(b.cause));
  const map = fitted((host) => {
    const height = Math.min(host.clientWidth - 29, 340);
    const axes = chart(host, { x, y, height, xLabel: "x, away from the robot, m", yLabel: "y, m" });
    for (const { seed, cause, setbacks, [part]: start } of failuresOnTop) {
      const fill = cause ? colourOf(cause) : setbacks ? RECOVERED : FIRST_TRY;
      const dot = { cx: axes.X(start[0]), cy: axes.Y(start[1]), r: cause ? 5 : 3.5, fill };
      axes.add("circle", dot, svg("title", {}, `Seed ${seed}: ${cause ?? "success"}`));
    }
  });
  const own = causes.filter((cause) => episodes.some((episode) => episode.cause === cause));
  return card([`Where the ${part} started `, html("small", {}, name)], map,
    legend([["first try", FIRST_TRY], ["recovered", RECOVERED], ...own.map((c) => [c, colourOf(c)])]));
}

function histogramCard(title, xLabel, valuesOf) {
  const series = evaluations.map(({ episodes }) => valuesOf(episodes));
  const [x, bins] = [extent(series.flat()), 24];
  const width = (x[1] - x[0]) / bins;
  const shares = series.map((values, number) => {
    const row = Array(bins).fill(0);
    for (const value of values) row[Math.floor((value - x[0]) / width)] += 100 / evaluations[number].episodes.length;
    return row;
  });
  const plot = fitted((host) => {
    const y = [0, 1.08 * Math.max(1, ...shares.flat())];
    const { X, Y, add } = chart(host, { x, y, height: 190, xLabel, yLabel: "% of episodes" });
    const bar = (X(x[0] + width) - X(x[0]) - 2) / series.length;
    shares.forEach((row, number) => row.forEach((share, bin) => {
      const left = X(x[0] + bin * width) + number * bar;
      add("rect", { x: left, y: Y(share), width: bar, height: Y(0) - Y(share), fill: COLOURS[number] });
    }));
  });
  return card(title, plot, comparison && legend(evaluations.map(({ name }, number) => [name, COLOURS[number]])));
}

fill(document.body, {}, [
  comparison && comparisonCard(comparison),
  box("tiles pairs", evaluations.map(rateCard), evaluations.map(failureCard)),
  box("tiles", evaluations.map((evaluation) => ["hole", "peg"].map((part) => mapCard(evaluation, part)))),
  box("tiles",
    histogramCard("Cycle time of the successes", "s", (all) => all.filter((e) => !e.cause).map((e) => e.time)),
    histogramCard("Peak force on the hole", "N", (all) => all.map((e) => e.force))),
]);
