// The tree, coloured by how each node stood at a given time.

const MARKS = { RUNNING: "▶", SUCCESS: "✓", FAILURE: "✕", HALTED: "■", SKIPPED: "»" };

class TreePanel {
  /** `toggleStop` is given a node's number when its dot is clicked. */
  constructor(run, toggleStop) {
    this.run = run;
    this.opened = new Map(); // by a click; otherwise a node opens once a child has run
    this.rows = run.nodes.map((node) => this.makeRow(node, toggleStop));
    this.element = box("tree", this.rows.map((row) => row.element));
  }

  makeRow(node, toggleStop) {
    const stop = button("", () => toggleStop(node.number), {
      class: "stop",
      title: `Stop at ${node.name}`,
    });
    const fold = button("", () => {
      this.opened.set(node, !this.rows[node.number].open);
      this.show(this.time, this.stops);
    }, { style: `margin-left: ${node.depth * 12}px`, "aria-label": `Fold ${node.name}` });
    if (!node.children.length) fold.style.visibility = "hidden";
    const [mark, why] = [html("span", { class: "mark" }), html("span", { class: "why" })];
    const name = html("span", { class: "name", title: `${node.tag}, ${node.file}:${node.line}` }, node.name);
    const element = box(node.children.length ? "node" : "node leaf", stop, fold, mark, name, why);
    return { element, stop, fold, mark, why };
  }

  show(time, stops) {
    Object.assign(this, { time, stops });
    for (const node of this.run.nodes) {
      const [row, above] = [this.rows[node.number], this.rows[node.parent?.number]];
      const place = placeAt(node.changes, time);
      const { status = "", why = "", t = 0 } = node.changes[place] ?? {};
      const before = node.changes[place - 1];
      const ended = status !== "RUNNING" && before?.status === "RUNNING";
      // A result from before its parent last started belongs to an earlier attempt.
      row.started = Math.max(ended ? before.t : t, above?.started ?? 0);
      if (status === "RUNNING" && before?.status === "RUNNING") row.started = above?.started ?? 0;
      row.open = this.opened.get(node) ?? node.children.some((child) => child.changes[0]?.t <= time);
      row.element.hidden = Boolean(above && (above.element.hidden || !above.open));
      row.element.dataset.status = status;
      row.element.classList.toggle("stale", t < row.started);
      row.stop.setAttribute("aria-pressed", stops.has(node.number));
      row.fold.textContent = row.open ? "▾" : "▸";
      row.mark.textContent = MARKS[status] ?? "";
      row.mark.title = status;
      row.why.textContent = row.why.title = why;
    }
    this.followActiveLeaf(time);
  }

  followActiveLeaf(time) {
    const since = (node) => lastAt(node.changes, time)?.t ?? -1;
    const leaves = this.run.nodes.filter((node) => !node.children.length);
    const score = (node) => since(node) + 1e-3 * (this.rows[node.number].element.dataset.status === "RUNNING");
    const active = leaves.reduce((best, node) => (score(node) >= score(best) ? node : best), leaves[0]);
    if (!active || active === this.active || !this.element.isConnected) return;
    this.active = active;
    const row = this.rows[active.number].element.getBoundingClientRect();
    const view = this.element.getBoundingClientRect();
    if (row.height && (row.top < view.top || row.bottom > view.bottom)) {
      this.element.scrollTop += row.top - view.top - view.height / 2;
    }
  }
}
