// One run on the live page, kept up to date from the server.

import { Chart } from "./chart.js";
import { Commands } from "./commands.js";
import { fill, html, panel } from "./dom.js";
import { capital, whole } from "./format.js";
import { LampHandle } from "./lamp.js";
import { attempt, get, pause, post, say } from "./server.js";
import { Stage, hasRobot, successName } from "./stage.js";

const RETRY_SECONDS = 1;

export class Followed {
  /** Draws into `place`, and calls `onstatus` with each status that arrives. */
  constructor(name, place, onstatus) {
    Object.assign(this, { name, place, onstatus, open: true });
    this.commands = new Commands();
    this.chart = new Chart();
    this.#follow();
  }

  close() {
    this.open = false;
    this.stage?.player.halt();
  }

  async #follow() {
    let troubled = true;
    while (this.open) {
      const status = await attempt(() => get("status", { run: this.name, seen: this.status?.mark ?? "" }));
      if (!this.open) return;
      if (status && (status.problem || troubled)) say(status.problem ?? "");
      troubled = !status || Boolean(status.problem);
      await (status ? this.#update(status) : pause(RETRY_SECONDS));
    }
  }

  async #update(status) {
    const before = this.status;
    this.status = status;
    this.onstatus(status);
    if (status.identity !== before?.identity) this.#build(status);
    else if (
      this.stage?.node.dataset.step &&
      ["mark", "live", "steps"].every((part) => status[part] === before[part])
    )
      return;
    this.commands.show(status);
    if (!this.stage)
      return fill(
        this.waiting,
        status.live
          ? "The robot is finding out which motor does what, and how well it sees."
          : "This run has no steps to show.",
      );
    this.stage.run = status;
    // Asked for first, so that the new steps are on their way while the rest is drawn.
    const shown = this.stage.player.span(0, status.steps, status.live);
    if (this.lamp) {
      this.lamp.enable(status.live && status.speed != null);
      this.stage.caption.textContent = this.lamp.enabled ? "Drag the lamp to move the food." : "";
    }
    if (status.identity !== before?.identity || status.steps !== before.steps) this.#plot(status);
    return shown;
  }

  #build(status) {
    this.stage?.player.halt();
    this.stage = this.lamp = null;
    if (!status.identity) {
      this.waiting = html("p");
      return fill(
        this.place,
        html(
          "div",
          { class: "setting-up" },
          html("h1", {}, "First, the commands"),
          this.waiting,
          this.commands.node,
        ),
      );
    }
    const reel = (first) => attempt(() => get("reel", { run: this.name, first }));
    this.stage = new Stage(status, reel, (tape) => this.#point(tape.frame));
    if (this.stage.drawing?.hasLamp && !this.stage.drawing.estimated) {
      this.lamp = new LampHandle(this.stage.drawing, (x, y) =>
        attempt(() => post("lamp", { run: this.name, x, y })),
      );
    }
    this.stage.node.append(panel("curve", "Learning curve", this.chart.node));
    if (status.commands) this.stage.node.append(this.commands.node);
    return fill(this.place, this.stage.node);
  }

  #plot(status) {
    const { curve } = status;
    const counts = curve.successes.at(-1) > 0 || status.task === "forage";
    this.axes = { x: hasRobot(status) ? "seconds" : "step", y: counts ? "successes" : "return" };
    this.chart.show({
      up: `${counts ? capital(successName(status)) : "Reward"} so far`,
      across: hasRobot(status) ? "robot minutes" : "actions",
      series: [{ x: curve[this.axes.x].map((x) => this.#across(x)), y: curve[this.axes.y] }],
    });
  }

  #across(x) {
    return this.axes.x === "seconds" ? x / 60 : x;
  }

  #point(frame) {
    this.chart.point(frame && this.#across(frame[this.axes.x]), frame?.[this.axes.y]);
  }
}

export function stateOf(status) {
  if (status.stopping) return "stopping";
  if (status.live)
    return status.identity ? `live, ${whole(status.steps)} of ${whole(status.planned)}` : "setting up";
  return status.mark ? (status.ending ?? "not running") : "reading";
}
