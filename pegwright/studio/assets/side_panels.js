// The verdict, the blackboard and what the camera saw.

function verdictCard({ kind, headline, findings }, seek, ...more) {
  const lines = findings.map(({ t, text }) =>
    html("p", {}, button(seconds(t), () => seek(t), { class: "link" }), text));
  return box(`card verdict ${kind}`, html("h1", {}, headline), lines, more);
}

function formatValue(value) {
  if (Array.isArray(value)) return `[${value.map(formatValue).join(", ")}]`;
  if (typeof value === "number") return String(Number(value.toPrecision(Number.isInteger(value) ? 16 : 4)));
  return JSON.stringify(value);
}

class BlackboardPanel {
  constructor(run) {
    this.run = run;
    this.table = html("table", { class: "blackboard" });
    this.element = card("Blackboard", this.table);
  }

  show(time) {
    const writes = [...this.run.keys.values()].map((all) => lastAt(all, time));
    const rows = writes.filter((write) => write && write.value !== null).map(({ key, value, node, t }) =>
      html("tr", {},
        html("th", {}, key),
        html("td", {}, html("code", {}, formatValue(value))),
        html("td", { class: "faint", title: this.run.nodes[node]?.name ?? "At the start" }, seconds(t))));
    refill(this.table, rows);
  }
}

class SightPanel {
  constructor(run) {
    this.run = run;
    [this.when, this.pictures, this.notes] = [html("small"), box("pictures"), box("faint")];
    this.element = card(["Last seen ", this.when], this.pictures, this.notes);
  }

  show(time) {
    const { pictures, estimates } = this.run;
    const place = placeAt(pictures, time);
    if (place !== this.place) {
      this.place = place;
      const latest = pictures.slice(Math.max(0, place - 2), place + 1).filter(({ t }) => t === pictures[place].t);
      this.when.textContent = latest.length ? `at ${seconds(latest[0].t)}` : "";
      refill(this.pictures, latest.map(({ jpeg }) =>
        html("img", { src: `data:image/jpeg;base64,${jpeg}`, alt: "What the camera saw" })));
    }
    const found = Object.values(estimates).map((all) => lastAt(all, time)).filter(Boolean);
    refill(this.notes, found.map(({ part, pose, truth, uncertainty, t }) => {
      const error = Math.hypot(pose[0] - truth[0], pose[1] - truth[1]) * MM;
      const within = (uncertainty * MM).toFixed(2);
      return html("p", {}, `The ${part} at ${seconds(t)}: ${error.toFixed(2)} mm out, claimed ±${within} mm`);
    }));
    this.element.hidden = place < 0 && !found.length;
  }
}
