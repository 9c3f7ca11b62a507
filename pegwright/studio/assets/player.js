// One time slider, and the panels that follow it.

class Player {
  /** `onFrame` is given the number of the state on show. A live run replaces `controls`. */
  constructor(run, onFrame, controls = {}) {
    Object.assign(this, { run, onFrame, frame: 0, playing: false, stops: new Set() });
    const seek = (time) => this.seek(time);
    this.controls = {
      toggle: () => this.play(!this.playing),
      step: () => this.jump(this.frame + 1),
      ...controls,
    };
    this.tree = new TreePanel(run, (number) => this.toggleStop(number));
    this.times = new TimePanels(run, seek, controls.span);
    this.panels = [this.times, new BlackboardPanel(run), new SightPanel(run)];
    this.playButton = button("Play", () => this.controls.toggle(), { class: "primary" });
    this.slider = html("input", {
      type: "range", min: 0, value: 0, "aria-label": "Time", oninput: () => this.jump(+this.slider.value),
    });
    this.clock = html("output");
    this.bar = box("card bar player",
      this.playButton,
      button("Back", () => this.jump(this.frame - 1), { title: "One control period" }),
      button("Step", () => this.controls.step(), { title: "One control period" }),
      this.slider,
      this.clock);
  }

  /** What goes below the view of the cell, and then what goes beside it. */
  get left() {
    return this.times.element;
  }

  get right() {
    const hint = html("small", {}, "click a dot to stop at its node");
    return [card(["Tree ", hint], this.tree.element), this.panels.slice(1).map((panel) => panel.element)];
  }

  get last() {
    return Math.max(0, this.run.states.length - 1);
  }

  get time() {
    return this.run.states[this.frame]?.t ?? 0;
  }

  show(frame = this.frame) {
    this.frame = Math.max(0, Math.min(frame, this.last));
    Object.assign(this.slider, { max: this.last, value: this.frame });
    this.clock.textContent = `${this.time.toFixed(2)} / ${seconds(this.run.duration)}`;
    this.tree.show(this.time, this.stops);
    for (const panel of this.panels) panel.show(this.time);
    if (this.run.states.length) this.onFrame(this.frame);
  }

  jump(frame) {
    if (this.playing) this.controls.toggle();
    this.following = frame >= this.last;
    this.show(frame);
  }

  seek(time) {
    this.jump(placeAt(this.run.states, time));
  }

  toggleStop(number) {
    if (!this.stops.delete(number)) this.stops.add(number);
    this.controls.stopAt?.([...this.stops]);
    this.show();
  }

  play(playing) {
    this.playing = playing;
    this.playButton.textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.request);
    if (!playing) return;
    if (this.frame === this.last) this.show(0);
    const [from, began] = [this.time, performance.now()];
    const advance = () => {
      const end = this.nextStop();
      const time = Math.min(from + (performance.now() - began) / 1000, end);
      const frame = placeAt(this.run.states, time);
      if (frame !== this.frame) this.show(frame);
      if (time < end) this.request = requestAnimationFrame(advance);
      else this.play(false);
    };
    advance();
  }

  nextStop() {
    const next = (number) =>
      this.run.nodes[number].changes.find(({ t, status }) => t > this.time && status !== "SKIPPED");
    return Math.min(this.run.duration, ...[...this.stops].map((number) => next(number)?.t ?? Infinity));
  }
}
