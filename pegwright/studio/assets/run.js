// A run's messages, arranged for asking how things stood at a given time.

const MM = 1000;

/** The place of the last item at or before `time`, or -1. */
function placeAt(items, time) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].t <= time + 1e-6) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const lastAt = (items, time) => items[placeAt(items, time)];

class Run {
  constructor(opening) {
    Object.assign(this, opening, { states: [], pictures: [], models: {} });
    this.keys = new Map();
    this.estimates = { hole: [], peg: [] };
    this.nodes = opening.nodes.map((node, number) => ({ ...node, number, children: [], changes: [] }));
    for (const node of this.nodes) {
      node.parent = this.nodes[node.parent];
      node.parent?.children.push(node);
      node.depth = node.parent ? node.parent.depth + 1 : 0;
    }
  }

  add(topics) {
    const each = (topic, keep) => topics[topic]?.forEach(keep);
    each("/state", (state) => this.states.push(state));
    each("/pictures", (picture) => this.pictures.push(picture));
    each("/estimates", (estimate) => this.estimates[estimate.part].push(estimate));
    each("/nodes", (change) => this.nodes[change.node].changes.push(change));
    each("/models", (models) => (this.models = models.sha256));
    each("/blackboard", (write) => {
      if (!this.keys.has(write.key)) this.keys.set(write.key, []);
      this.keys.get(write.key).push(write);
    });
  }

  get duration() {
    return this.states.at(-1)?.t ?? 0;
  }

  /** The pin tips against the bores' mouths, in mm. Not a number while the peg is elsewhere. */
  insertion({ peg, hole }) {
    const aside = Math.hypot(peg[0] - hole[0], peg[1] - hole[1]);
    const depth = hole[2] - peg[2];
    const near = aside < this.blockLength / 2 && depth > -this.pinLength;
    return near ? { depth: depth * MM, aside: aside * MM } : { depth: NaN, aside: NaN };
  }
}
