// Keys and buttons that move the held peg, beside what the wrist feels.

const DEGREE = Math.PI / 180;
// The last two are the keys for minus and plus, by their place on the keyboard.
const JOG_AXES = [
  ["x", "ArrowDown", "ArrowUp"], ["y", "ArrowRight", "ArrowLeft"], ["z", "KeyS", "KeyW"],
  ["roll", "KeyJ", "KeyL"], ["pitch", "KeyK", "KeyI"], ["yaw", "KeyD", "KeyA"],
];
const ARROWS = { ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→", ArrowLeft: "←" };
const JOG_STEPS = [[0.1, 0.05], [0.5, 0.2], [1.5, 0.5]]; // mm and degrees
const [PERIOD_MS, REPEAT_AFTER_MS] = [50, 200];
const [FULL_FORCE, FULL_TORQUE] = [10, 0.5];

/** Never "-0.0". */
const fixed = (value, digits) => Number(Number(value).toFixed(digits)).toFixed(digits);

class JogPanel {
  /** A press is one step. Holding repeats it, so the arm stops if the page falls silent. */
  constructor(order, next) {
    Object.assign(this, { order, held: new Map(), movers: [] });
    this.size = html("select", { "aria-label": "Size of a step", onchange: () => this.size.blur() },
      JOG_STEPS.map(([mm, degrees], place) => html("option", { value: place }, `${mm} mm, ${degrees}°`)));
    this.size.value = 1;
    this.rows = JOG_AXES.map(() => ({ offset: html("td"), load: html("td"), bar: html("i") }));
    this.save = button("Save attempt", () => order("save"), { class: "primary" });
    this.note = html("p", { role: "status" });
    const heads = ["", "Move", "From the seat", "Sensed", ""].map((name) => html("th", {}, name));
    const rows = this.rows.map(({ offset, load, bar }, axis) =>
      html("tr", {},
        html("th", {}, JOG_AXES[axis][0]),
        html("td", {}, this.mover(axis, -1), this.mover(axis, 1)),
        offset, load, html("td", { class: "gauge" }, bar)));
    this.element = card("Demonstrate by hand",
      html("table", { class: "jog" }, html("tr", {}, heads), rows),
      box("bar", "Size", this.size, box("gap"), this.save, button("Next attempt", next)),
      this.note);
    this.show(null);
    this.listen(window);
  }

  mover(axis, sign) {
    const [name, code] = [JOG_AXES[axis][0], JOG_AXES[axis][sign < 0 ? 1 : 2]];
    const mark = sign < 0 ? "−" : "+";
    // A click with no pointer behind it comes from the keyboard.
    const mover = button([mark, html("kbd", {}, ARROWS[code] ?? code.at(-1))],
      (event) => event.detail || this.send([[axis, sign]]), {
        "aria-label": `Move ${mark}${name}`,
        onpointerdown: (event) => event.button || mover.disabled || this.press(code, axis, sign),
        onpointerup: () => this.release(code),
        onpointerleave: () => this.release(code),
      });
    this.movers.push(mover);
    return mover;
  }

  /** Ahead of the 3D view, which would move its camera with the same keys. */
  listen(target) {
    target.addEventListener("keydown", (event) => {
      const axis = JOG_AXES.findIndex((row) => row.includes(event.code, 1));
      const isTyping = event.target.matches?.("select, input:not([type=range])");
      if (axis < 0 || !this.isActive || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) this.press(event.code, axis, JOG_AXES[axis][1] === event.code ? -1 : 1);
    }, true);
    target.addEventListener("keyup", (event) => this.release(event.code), true);
    target.addEventListener("blur", () => this.releaseAll());
  }

  press(code, axis, sign) {
    this.held.set(code, [axis, sign]);
    this.send([[axis, sign]]);
    const repeat = () => {
      this.send(this.held.values());
      this.timer = setTimeout(repeat, PERIOD_MS);
    };
    this.timer ??= setTimeout(repeat, REPEAT_AFTER_MS);
  }

  release(code) {
    this.held.delete(code);
    if (this.held.size) return;
    clearTimeout(this.timer);
    this.timer = null;
  }

  releaseAll() {
    for (const code of this.held.keys()) this.release(code);
  }

  send(moves) {
    const [mm, degrees] = JOG_STEPS[this.size.value];
    const step = JOG_AXES.map(() => 0);
    for (const [axis, sign] of moves) step[axis] += sign * (axis < 3 ? mm / MM : degrees * DEGREE);
    this.order("jog", { step });
  }

  show(attempt, hasEnded) {
    const felt = hasEnded ? null : attempt?.felt;
    this.element.hidden = !attempt;
    this.isActive = Boolean(felt);
    if (!felt) this.releaseAll();
    for (const mover of this.movers) mover.disabled = !felt;
    this.save.disabled = !attempt?.canSave;
    this.note.textContent = attempt?.note || (
      felt ? "Find the bores and press the peg home. +x is away from the robot."
        : attempt?.canSave ? "The peg is in."
          : hasEnded ? "This attempt failed, so it cannot be saved."
            : "The keys work once the run reaches Jog.");
    this.rows.forEach(({ offset, load, bar }, axis) => {
      const [scale, unit, loadUnit, full] = axis < 3 ? [MM, " mm", "N", FULL_FORCE] : [1 / DEGREE, "°", "Nm", FULL_TORQUE];
      offset.textContent = felt ? `${fixed(felt.offset[axis] * scale, 1)}${unit}` : "–";
      load.textContent = felt ? `${fixed(felt.wrench[axis], axis < 3 ? 1 : 2)} ${loadUnit}` : "–";
      const share = felt ? Math.max(-1, Math.min(felt.wrench[axis] / full, 1)) : 0;
      bar.style.transform = `scaleX(${share})`;
    });
  }
}
