// The report of one run.

const run = new Run(DATA.opening);
run.add(DATA.messages);

const clips = [
  new Clip(DATA.cell, {
    title: "The cell. Drag to turn it.",
    width: 936, height: 560, bearing: -58, elevation: 20, distance: 2, spanned: 1,
    aim: () => [0.33, 0, 0.26],
  }),
  new Clip(DATA.cell, {
    title: "The peg, with the block see-through. Drag to turn it.",
    width: 720, height: 560, bearing: -20, elevation: 18, distance: 0.4, spanned: 0.125,
    seeThrough: true,
    aim: ({ peg }) => [peg[0], peg[1], peg[2] + 0.016],
  }),
];
const player = new Player(run, (frame) => clips.forEach((clip) => clip.show(run.states[frame])));
const hashes = Object.entries(run.models).map(([name, hash]) => `${name} ${hash.slice(0, 8)}`);

fill(document.body, {}, [
  verdictCard(DATA.summary, (time) => player.seek(time),
    html("p", { class: "faint" }, `${describeSetting(run.setting)} · ${seconds(run.duration)}`),
    html("code", { class: "command" }, run.command)),
  player.bar,
  box("columns",
    box("stack", box("card view clip", clips.map((clip) => clip.canvas)), player.left),
    box("stack", player.right)),
  hashes.length > 0 && html("p", { class: "faint" }, `Models: ${hashes.join(" · ")}`),
]);
player.seek(DATA.summary.findings[0]?.t ?? run.duration);
