// Draws the cell from recorded poses. It fills the pixels itself, so it needs no graphics card.

const DEGREES = 180 / Math.PI;
const BACKDROP = 0xffe6d6c6; // as ImageData holds it: alpha, blue, green, red
const LIGHT = [-0.35, 0.6, 0.72]; // in the camera's frame
const GLASS = 0.5;

const placed = ([x, y, z, roll, pitch, yaw]) =>
  new DOMMatrix().translate(x, y, z).rotate(roll * DEGREES, pitch * DEGREES, yaw * DEGREES);

/** The base, the links, the hand and two fingers. */
function armFrames({ links, finger }, { joints, hand_width }) {
  const frames = [new DOMMatrix()];
  links.forEach((origin, k) =>
    frames.push(frames[k].multiply(placed(origin)).rotate(0, 0, (joints[k] ?? 0) * DEGREES)));
  const fingers = frames.at(-1).multiply(placed(finger));
  return [...frames, ...[0, 180].map((turn) => fingers.rotate(0, 0, turn).translate(0, hand_width / 2))];
}

/** In squares, so that one which passes behind the camera can be left out alone. */
function tableMeshes() {
  const squares = [];
  for (let i = -2; i < 9; i++) {
    for (let j = -5; j < 5; j++) {
      const corners = [[i, j], [i + 1, j], [i + 1, j + 1], [i, j + 1]];
      const grey = (i + j) & 1 ? 226 : 218;
      const vertices = corners.flatMap(([x, y]) => [x / 10, y / 10, 0]);
      squares.push({ vertices, faces: [0, 1, 2, 0, 2, 3], colour: [grey, grey, grey - 3] });
    }
  }
  return squares;
}

class Clip {
  /** `aim` gives the point to look at. Dragging changes `bearing` and `elevation`, in degrees. */
  constructor(cell, camera) {
    Object.assign(this, camera, { cell, table: tableMeshes() });
    const { width, height, title } = camera;
    this.canvas = html("canvas", { width, height, title, onpointermove: (event) => this.drag(event) });
    this.image = new ImageData(width, height);
    this.nearness = new Float32Array(width * height);
  }

  drag({ buttons, movementX, movementY }) {
    if (!buttons || !this.state) return;
    this.bearing -= movementX / 2;
    this.elevation = Math.max(2, Math.min(89, this.elevation + movementY / 2));
    this.show(this.state);
  }

  show(state) {
    this.state = state;
    new Uint32Array(this.image.data.buffer).fill(BACKDROP);
    this.nearness.fill(0);
    const view = new DOMMatrix()
      .translate(0, 0, -this.distance)
      .rotate(this.elevation - 90, 0, 0)
      .rotate(0, 0, -this.bearing - 90)
      .translate(...this.aim(state).map((value) => -value));
    const draw = (meshes, frame, opacity = 1) =>
      meshes.forEach((mesh) => this.drawMesh(mesh, view.multiply(frame), opacity));
    draw(this.table, new DOMMatrix());
    armFrames(this.cell, state).forEach((frame, k) => draw(this.cell.arm[k], frame));
    const bodies = state.bodies.length ? state.bodies : [state.peg, state.hole];
    const isHole = (k) => k % 3 === 1; // holes come last, since they may be seen through
    bodies.forEach((pose, k) => isHole(k) || draw(this.cell.bodies[k], placed(pose)));
    bodies.forEach((pose, k) => isHole(k) && draw(this.cell.bodies[k], placed(pose), this.seeThrough ? GLASS : 1));
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
  }

  drawMesh({ vertices, faces, colour }, matrix, opacity) {
    const [m, points] = [matrix.toFloat64Array(), []];
    const focal = (this.height * this.distance) / this.spanned;
    for (let i = 0; i < vertices.length; i += 3) {
      const row = (k) => m[k] * vertices[i] + m[k + 4] * vertices[i + 1] + m[k + 8] * vertices[i + 2] + m[k + 12];
      const [x, y, z] = [row(0), row(1), row(2)];
      points.push({ x, y, z, u: this.width / 2 - (focal * x) / z, v: this.height / 2 + (focal * y) / z });
    }
    for (let i = 0; i < faces.length; i += 3) {
      const [a, b, c] = [points[faces[i]], points[faces[i + 1]], points[faces[i + 2]]];
      if (Math.max(a.z, b.z, c.z) > -0.02) continue;
      const [p, q] = [b, c].map(({ x, y, z }) => [x - a.x, y - a.y, z - a.z]);
      const normal = [p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]];
      const lit = normal.reduce((sum, n, k) => sum + n * LIGHT[k], 0) / Math.hypot(...normal);
      this.fillTriangle(a, b, c, colour.map((value) => value * (0.68 + 0.34 * lit)), opacity);
    }
  }

  fillTriangle(a, b, c, colour, opacity) {
    const area = (b.u - a.u) * (c.v - a.v) - (c.u - a.u) * (b.v - a.v);
    if (!(area < 0)) return; // it faces away
    const { width, height, nearness } = this;
    const pixels = this.image.data;
    const left = Math.max(0, Math.ceil(Math.min(a.u, b.u, c.u)));
    const right = Math.min(width - 1, Math.max(a.u, b.u, c.u));
    const bottom = Math.min(height - 1, Math.max(a.v, b.v, c.v));
    for (let v = Math.max(0, Math.ceil(Math.min(a.v, b.v, c.v))); v <= bottom; v++) {
      for (let u = left; u <= right; u++) {
        const towardsB = ((u - a.u) * (c.v - a.v) - (c.u - a.u) * (v - a.v)) / area;
        const towardsC = ((b.u - a.u) * (v - a.v) - (u - a.u) * (b.v - a.v)) / area;
        if (towardsB < 0 || towardsC < 0 || towardsB + towardsC > 1) continue;
        const near = -((1 - towardsB - towardsC) / a.z + towardsB / b.z + towardsC / c.z);
        const at = v * width + u;
        if (near <= nearness[at]) continue;
        if (opacity === 1) nearness[at] = near;
        for (let k = 0; k < 3; k++) pixels[4 * at + k] += (colour[k] - pixels[4 * at + k]) * opacity;
      }
    }
  }
}
