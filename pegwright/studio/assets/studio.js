// The studio's page: viser's view of the cell, the panels, and the controls of a live run.

const socket = new WebSocket(`ws://${location.host}/studio`);
const order = (what, fields = {}) => socket.send(JSON.stringify({ do: what, ...fields }));

let player = null;
let status = null;

const scene = html("select", { "aria-label": "Scene", onchange: restart });
const seed = html("input", { type: "number", min: 0, required: "", "aria-label": "Seed", onchange: restart });
const part = html("select", { "aria-label": "Part" }, ["hole", "peg"].map((name) => html("option", {}, name)));
const length = html("input", {
  type: "number", min: 1, max: 100, value: 20, required: "", class: "short", "aria-label": "Length of the push",
});
const pushes = [["+x", 1, 0], ["−x", -1, 0], ["+y", 0, 1], ["−y", 0, -1]].map(([label, x, y]) =>
  button(label, () => {
    if (length.reportValidity()) order("push", { part: part.value, x: x * length.value, y: y * length.value });
  }, { title: "Slides the part while the run goes on. +x is away from the robot." }));

const subtitle = html("span", { class: "faint" }, DATA.title);
const [problems, verdict, bar, left] = [0, 1, 2, 3].map(() => html("div", { style: "display: contents" }));
const right = html("div", { style: "display: contents" });
const jog = new JogPanel((what, fields) => {
  player.following = true;
  order(what, fields);
}, nextAttempt);
const view = html("iframe", { src: "/cell", title: "The cell in 3D" });
view.onload = () => {
  if (!view.contentDocument) return;
  // viser's own control panel would be empty, and would cover the arm.
  view.contentDocument.head.append(html("style", {}, "[data-floating-window] { display: none !important }"));
  jog.listen(view.contentWindow);
};

fill(document.body, {}, [
  box("bar", html("h1", {}, "Pegwright studio"), subtitle, box("gap"), DATA.live && [
    "Scene", scene, "Seed", seed, button("Restart", restart), box("gap"),
    "Push the", part, "by", length, "mm", pushes,
  ]),
  problems,
  bar,
  verdict,
  box("columns", box("stack", box("card view", view), left), box("stack", jog.element, right)),
]);

function restart() {
  if (seed.reportValidity()) order("restart", { scene: scene.value, seed: seed.value });
}

function nextAttempt() {
  order("restart", { scene: status.scene, seed: String(BigInt(status.seed) + 1n) });
  order("run");
}

const LIVE_CONTROLS = {
  span: 10,
  toggle() {
    player.following = true;
    order(status.state === "running" ? "pause" : "run");
  },
  step() {
    if (player.frame < player.last) return player.jump(player.frame + 1);
    player.following = true;
    order("step");
  },
  stopAt: (nodes) => order("stop at", { nodes }),
};

function open(opening) {
  player = new Player(new Run(opening), (frame) => order("show", { frame }), DATA.live ? LIVE_CONTROLS : {});
  player.following = DATA.live;
  if (!DATA.live) subtitle.textContent = `${DATA.title} · ${describeSetting(opening.setting)} · seed ${opening.seed}`;
  refill(verdict);
  refill(bar, player.bar);
  refill(left, player.left);
  refill(right, player.right);
}

function showProblems(found) {
  const lines = found.map(({ message, line, source }) =>
    [html("pre", {}, message), source && html("pre", { class: "command" }, `${line} │ ${source}`)]);
  const kind = found.every((problem) => problem.is_warning) ? "warning" : "failure";
  refill(problems, found.length > 0 && box(`card verdict problems ${kind}`, lines));
}

function showStatus(next) {
  if (next.scene !== status?.scene) {
    refill(scene, next.scenes.map((name) => html("option", { value: name }, name))).value = next.scene;
  }
  if (next.seed !== status?.seed) seed.value = next.seed;
  status = next;
  for (const push of pushes) push.disabled = status.state === "ended";
  showProblems(status.problems);
  jog.show(status.attempt, status.state === "ended");
}

socket.onmessage = ({ data }) => {
  const news = JSON.parse(data);
  if (news.status) showStatus(news.status);
  if (news.opening) open(news.opening);
  if (!player) return;
  if (status && (news.status || news.opening)) {
    player.playing = status.state === "running";
    const label = player.playing ? "Pause" : "Run";
    // A button whose text is replaced between the press and the release may lose the click.
    if (player.playButton.textContent !== label) player.playButton.textContent = label;
    player.stops = new Set(status.stops);
  }
  if (news.messages) player.run.add(news.messages);
  if (news.summary) refill(verdict, verdictCard(news.summary, (time) => player.seek(time)));
  redrawSoon();
};

/** Once a screen frame at most, so that a slow browser drops frames and does not fall behind. */
function redrawSoon() {
  redrawSoon.request ??= requestAnimationFrame(() => {
    redrawSoon.request = null;
    player.times.redraw();
    player.show(player.following ? player.last : player.frame);
  });
}

socket.onclose = () => showProblems([{ message: "The studio has stopped. Start it again, and reload this page." }]);
