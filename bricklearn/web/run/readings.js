// What each of a robot's sensors read at one step, and what each of its motors was given.

import { fill, html } from "web/common/dom.js";
import { brief, clamp, signed } from "web/common/format.js";
import { levelsOf } from "web/worlds/thresholds.js";

const FULL_PERCENT = 100;

const switchBadge = (name, on) =>
  html("span", { class: on ? "badge switch on" : "badge switch" }, `${name} ${on ? "on" : "off"}`);

/** With `showsAngle`, its encoder too. */
function motorRow({ name, port }, frame, showsAngle) {
  const speed = frame[port] ?? 0;
  const bar = html("i", { "--from": Math.min(speed, 0), "--size": Math.abs(speed) });
  return html(
    "div",
    { class: speed ? "port on" : "port" },
    html("span", {}, name),
    html("b", {}, port),
    html("span", { class: "swing" }, bar),
    html("span", {}, signed(speed)),
    showsAngle && html("span", { class: "angle" }, `${brief(frame[`encoder_${port}`] ?? 0)}°`),
  );
}

export class Readings {
  constructor(robot) {
    this.robot = robot;
    this.sensors = html("div", { class: "sensors" });
    this.ports = html("div", { class: "ports" });
    this.node = html("div", { class: "readings" }, this.sensors, this.ports);
    this.highest = new Map(); // by sensor, so that a meter's scale only ever grows
  }

  /** Without a frame it is empty. */
  show(frame) {
    const { sensors = [], motors = [], commands } = frame ? this.robot : {};
    const read = sensors.filter((sensor) => Number.isFinite(frame[sensor.column]));
    fill(
      this.sensors,
      read.map((sensor) => this.#sensor(sensor, frame)),
    );
    fill(
      this.ports,
      motors.map((motor) => motorRow(motor, frame, !commands)),
    );
  }

  #sensor(sensor, frame) {
    const { name, unit, column } = sensor;
    if (sensor.is_switch) return switchBadge(name, frame[column]);
    const reading = html(
      "span",
      { class: "reading" },
      `${name} `,
      html("b", {}, sensor.labels[frame[column]] ?? brief(frame[column])),
      ` ${unit}`,
    );
    return unit === "%" ? html("div", { class: "gauge" }, reading, this.#meter(sensor, frame)) : reading;
  }

  /** Thresholds may lie low, so a meter that has them reaches only as far as it needs. */
  #meter(sensor, frame) {
    const [reading, levels] = [frame[sensor.column], levelsOf(sensor, frame)];
    const highest = Math.max(
      this.highest.get(sensor) ?? 0,
      reading,
      ...levels.map(({ level }) => level * 1.5),
    );
    this.highest.set(sensor, highest);
    const scale = levels.length ? Math.min(Math.ceil(highest / 10) * 10, FULL_PERCENT) : FULL_PERCENT;
    const upTo = (level) => ({ "--share": clamp(level / scale, 0, 1) });
    return html(
      "div",
      { class: "meter" },
      html("i", upTo(reading)),
      levels.map(({ name, level }) =>
        html("span", upTo(level), `${name} ${brief(Math.round(level * 10) / 10)}`),
      ),
    );
  }
}
