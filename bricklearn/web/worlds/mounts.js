// The sensors where they sit on a robot that faces along x. Lengths are centimetres.

import { svg } from "web/common/dom.js";

const LOOKING_DOWN = ["reflect", "colour"];
const RANGING = ["distance", "proximity"];
const BEAM_CM = 7;

function bumper({ facing, half_arc }, radius) {
  const rim = radius - 0.4;
  const end = (degrees) => [Math.cos, Math.sin].map((part) => rim * part((degrees * Math.PI) / 180));
  const d = `M${end(facing - half_arc)}A${rim} ${rim} 0 0 1 ${end(facing + half_arc)}`;
  return svg("path", { class: "bumper", d });
}

function shape(sense, mount, radius) {
  if (sense === "touch") return bumper(mount, radius);
  const transform = `translate(${mount.ahead} ${mount.aside}) rotate(${mount.facing})`;
  if (LOOKING_DOWN.includes(sense)) return svg("circle", { class: "floor-eye", r: 1.1, transform });
  if (!RANGING.includes(sense)) return svg("circle", { class: "eye", cx: -2.4, r: 1.2, transform });
  return svg(
    "g",
    { class: "ranger", transform },
    svg("path", { d: `M0 0H${BEAM_CM}` }),
    svg("rect", { x: -0.8, y: -2.6, width: 1.4, height: 5.2, rx: 0.6 }),
  );
}

/** A node for each sensor whose place matters, which a gyro's does not. */
export function drawMounts(sensors, { sensors: mounts, radius }) {
  return sensors
    .filter(({ name, sense }) => sense !== "angle" && Object.hasOwn(mounts, name))
    .map((sensor) => ({
      sensor,
      node: svg("g", { class: "mount" }, shape(sensor.sense, mounts[sensor.name], radius)),
    }));
}
