// The timeline of leaves and the plots of force and depth, on one time axis.

const LABEL_WIDTH = 112;
const LANE = 14;

class TimePanels {
  /** `seek` is given the time under the pointer. `span` is the least time that the axis covers. */
  constructor(run, seek, span = 0) {
    Object.assign(this, { run, seek, span, time: 0, cursors: new Map() });
    this.panels = [this.timeline, this.force, this.depth].map((draw) => {
      const redraw = (host) => this.attach(host, draw.call(this, host));
      return { redraw, host: fitted(redraw) };
    });
    const [timeline, force, depth] = this.panels.map((panel) => panel.host);
    this.readings = [0, 1, 2, 3, 4].map(() => html("span"));
    const key = (place, name) => [[name, " ", this.readings[place]], COLOURS[place]];
    this.element = box(
      "card timed",
      box("timeline", timeline),
      legend([key(0, "sensed, vertical"), key(1, "sensed, sideways"), key(2, "true, peg on hole")]),
      force,
      legend([key(3, "depth of the pins"), key(4, "offset from the bores")]),
      depth,
    );
    for (const { host } of this.panels) {
      host.onpointerdown = host.onpointermove = (event) => {
        if (event.buttons) seek(this.cursors.get(host).axes.valueAt(event));
      };
    }
  }

  redraw() {
    for (const { host, redraw } of this.panels) if (host.clientWidth) redraw(host);
  }

  show(time) {
    this.time = time;
    for (const { axes, cursor } of this.cursors.values()) {
      cursor.setAttribute("transform", `translate(${axes.X(time)})`);
    }
    const state = lastAt(this.run.states, time);
    if (!state) return;
    const { depth, aside } = this.run.insertion(state);
    [...forces(state), depth, aside].forEach((value, place) => {
      const unit = place < 3 ? "N" : "mm";
      this.readings[place].textContent = Number.isFinite(value) ? `${value.toFixed(1)} ${unit}` : "–";
    });
  }

  attach(host, axes) {
    this.cursors.set(host, { axes, cursor: axes.rule(0, 0, 0, axes.bottom, "var(--ink)") });
    this.show(this.time);
  }

  axes(host, options) {
    const x = [0, Math.max(this.run.duration, this.span, 0.05)];
    return chart(host, { x, left: LABEL_WIDTH, numbered: false, ...options });
  }

  /** A lane for each leaf's name, in the order in which they first ran. */
  timeline(host) {
    const leaves = this.run.nodes.filter((node) => !node.children.length && node.changes.length);
    leaves.sort((a, b) => a.changes[0].t - b.changes[0].t);
    const lanes = [...new Set(leaves.map((node) => node.name))];
    const axes = this.axes(host, { height: lanes.length * LANE + 9 });
    const top = (name) => axes.top + lanes.indexOf(name) * LANE;
    for (const name of lanes) {
      const short = name.length > 17 ? `${name.slice(0, 16)}…` : name;
      axes.label([short, svg("title", {}, name)], LABEL_WIDTH - 6, top(name) + 10, "end");
    }
    for (const node of leaves) {
      for (const { from, to, status, why } of spans(node.changes, this.run.duration, axes.X)) {
        const [x, width] = [axes.X(from), Math.max(3, axes.X(to) - axes.X(from) - 1)];
        const shape = { x, width, y: top(node.name) + 1, height: LANE - 3, rx: 2 };
        const title = svg("title", {}, `${node.name}: ${status} at ${seconds(to)} ${why}`);
        axes.add("rect", { ...shape, fill: `var(--${status})` }, title);
        if (status === "FAILURE" && width > 7 * why.length + 8) {
          axes.label(why, x + width - 4, shape.y + 9, "end", { style: "fill: #fff; font-size: 10px" });
        }
      }
    }
    return axes;
  }

  force(host) {
    const { states, forceLimit } = this.run;
    const rows = states.map(forces);
    const y = extent([-3, 10, ...rows.flat()]);
    const axes = this.axes(host, { y, height: 92 });
    axes.label("Force, N", 0, 48, "start");
    if (y[1] > forceLimit / 2) {
      const limit = [[0, forceLimit], [this.run.duration, forceLimit]];
      axes.line(limit, "var(--FAILURE)", { "stroke-dasharray": "4 4" });
    }
    for (const k of [1, 2, 0]) axes.line(states.map((state, i) => [state.t, rows[i][k]]), COLOURS[k]);
    return axes;
  }

  depth(host) {
    const { states, pinLength } = this.run;
    const rows = states.map((state) => this.run.insertion(state));
    const y = extent([-pinLength * MM, pinLength * MM, ...rows.map((row) => row.aside)]);
    const axes = this.axes(host, { y, height: 118, xLabel: "Time, s", numbered: true });
    axes.label("Depth, mm", 0, 48, "start");
    axes.line(states.map((state, i) => [state.t, rows[i].aside]), COLOURS[4]);
    axes.line(states.map((state, i) => [state.t, rows[i].depth]), COLOURS[3]);
    return axes;
  }
}

const forces = ({ wrench, contact }) => [+wrench[2], Math.hypot(wrench[0], wrench[1]), +contact];

/** Each go of a leaf, with how it ended. Goes that end alike within a pixel are drawn as one. */
function spans(changes, end, X) {
  const found = [];
  let from = null;
  for (const { t, status, why } of changes) {
    from ??= t;
    if (status === "RUNNING") continue;
    const last = found.at(-1);
    if (last?.status === status && X(t) - X(last.from) < 3) last.to = t;
    else found.push({ from, to: t, status, why });
    from = null;
  }
  return from === null ? found : [...found, { from, to: end, status: "RUNNING", why: "" }];
}
