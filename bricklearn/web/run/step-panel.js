// One step, told in order: what was perceived, what was chosen and why, and what came of it.

import { adjust, fill, html, panel } from "web/common/dom.js";
import { brief, capital, clamp, hue, signed } from "web/common/format.js";

const ENDINGS = { goal: "goal reached", failed: "episode lost", cut_off: "time ran out" };
const PORTS = ["A", "B", "C"];

function port(name, speed = 0) {
  const bar = html("i", { "--from": Math.min(speed, 0), "--size": Math.abs(speed) });
  return html(
    "div",
    { class: speed ? "port on" : "port" },
    html("b", {}, name),
    html("span", { class: "swing" }, bar),
    html("span", {}, signed(speed)),
  );
}

const named = (text) => html("span", { class: text.length > 12 ? "name long" : "name", title: text }, text);

export class StepPanel {
  constructor(run) {
    this.run = run;
    for (const part of ["saw", "chose", "then", "why", "ports", "gauge"])
      this[part] = html("div", { class: part });
    const phase = (title, part) => html("div", { class: "phase" }, html("h3", {}, title), part);
    this.node = panel(
      "step-panel",
      "This step",
      html(
        "div",
        { class: "phases" },
        phase("Saw", this.saw),
        phase("Chose", this.chose),
        phase("Then", this.then),
      ),
      this.why,
      html("div", { class: "readings" }, this.gauge, this.ports),
    );
    this.brightest = run.calibration?.reach * 1.1 || 0;
  }

  show(timeline) {
    const frame = timeline.frame;
    if (!frame) {
      for (const part of [this.saw, this.chose, this.then]) fill(part, "…");
      for (const part of [this.gauge, this.ports]) fill(part);
      return fill(this.why, "No action has been taken yet.");
    }
    const food = this.run.task === "forage" && frame.outcome === "goal";
    const action = this.run.actions[frame.action];
    fill(this.saw, named(timeline.names[frame.percept]));
    fill(this.chose, html("span", { class: "action", "--colour": hue(frame.action) }, action));
    fill(
      this.then,
      named(food ? "food!" : frame.bump ? "bump" : (ENDINGS[frame.outcome] ?? timeline.names[frame.after])),
      frame.reward !== 0 &&
        html("span", { class: frame.reward > 0 ? "reward" : "reward cost" }, signed(frame.reward)),
    );
    fill(
      this.why,
      html("b", {}, `Why ${action}? `),
      frame.why ? `${capital(frame.why.replace(/\.$/, ""))}.` : "The log does not tell.",
      frame.explored && html("span", { class: "badge exploring" }, "exploring"),
    );
    if (!("light" in frame)) return;
    fill(
      this.ports,
      PORTS.map((name) => port(name, frame[name])),
    );
    this.#showLight(frame);
  }

  #showLight(frame) {
    const { dark, seen_above: seen, near_above: near } = this.run.calibration ?? {};
    const levels =
      seen == null
        ? []
        : [
            ["seen", seen],
            ["near", near],
          ].map(([name, above]) => [name, (frame.dark ?? dark) + above]);
    this.brightest = Math.max(this.brightest, frame.light, ...levels.map(([, level]) => level * 1.25));
    this.hasSonar ||= frame.distance > 0;
    const scale = levels.length ? Math.min(Math.ceil(this.brightest / 10) * 10, 100) : 100;
    const share = (level) => clamp(level / scale, 0, 1);
    this.level ??= html("i");
    adjust(this.level, { "--share": share(frame.light) });
    const thresholds = levels.map(([name, level]) =>
      html("span", { "--share": share(level) }, `${name} ${brief(Math.round(level * 10) / 10)}`),
    );
    fill(
      this.gauge,
      this.brightest > 0 && [
        html("span", { class: "reading" }, "Light ", html("b", {}, frame.light)),
        html("div", { class: "meter" }, this.level, thresholds),
      ],
      this.hasSonar && html("span", { class: "reading" }, html("b", {}, brief(frame.distance)), " cm"),
      html(
        "span",
        { class: frame.touch ? "badge touch on" : "badge touch" },
        frame.touch ? "touch on" : "touch off",
      ),
    );
  }
}
