// A robot that goes nowhere: a dial for each motor, with its end stops where the simulator knows them.

import { fill, svg } from "web/common/dom.js";
import { brief } from "web/common/format.js";

const CELL = 100;
const RADIUS = 30;
const LONGEST_NAME = 14;

function dial({ name, port, sign }, stops, frame) {
  const turned = sign * frame[`encoder_${port}`];
  const degrees = Number.isFinite(turned) ? turned : 0;
  const spoke = (kind, angle, from, to) =>
    svg("line", { class: kind, y1: -from, y2: -to, transform: `rotate(${angle % 360})` });
  const label = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name;
  return [
    svg("circle", { class: frame[port] ? "disc driven" : "disc", r: RADIUS }),
    spoke("zero", 0, RADIUS - 4, RADIUS),
    // Stops more than a turn apart have no one place on a dial.
    stops && stops[1] - stops[0] < 360 && stops.map((stop) => spoke("stop", stop, RADIUS - 3, RADIUS + 6)),
    spoke("lever", degrees, 0, RADIUS - 4),
    svg("circle", { class: "joint", r: 4 }),
    svg("text", { y: RADIUS + 16 }, `${label} ${brief(degrees || 0)}°`),
  ];
}

export class Bench {
  caption = "Each motor's angle by its encoder, clockwise for positive.";

  constructor({ scene, robot }) {
    this.motors = robot.motors;
    this.stops = new Map(Object.entries(scene.bench?.stops ?? {}));
    this.across = this.motors.length > 1 ? 2 : 1;
    const [width, height] = [this.across * CELL, Math.ceil(this.motors.length / this.across) * CELL + 6];
    this.dials = svg("g");
    this.node = svg(
      "svg",
      { class: "machine bench", role: "img", "aria-label": "The motors", viewBox: `0 0 ${width} ${height}` },
      svg("rect", { class: "room", width, height, rx: 3 }),
      this.dials,
    );
  }

  show({ frame }) {
    const placed = (motor, index) => {
      const [x, y] = [(index % this.across) + 0.5, Math.floor(index / this.across) + 0.46];
      const transform = `translate(${x * CELL} ${y * CELL})`;
      return svg("g", { class: "dial", transform }, dial(motor, this.stops.get(motor.name), frame ?? {}));
    };
    fill(this.dials, this.motors.map(placed));
  }
}
