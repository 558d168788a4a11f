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
      const { tape, atEdge } = this.stage?.player ?? {};
      const look = {
        run: this.name,
        seen: this.status?.mark ?? "",
        ...(tape && atEdge && { shown: tape.last }),
      };
      const status = await attempt(() => get("status", look));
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
    const another = status.identity !== before?.identity || status.steps < before.steps;
    if (another) this.#build(status);
    else if (
      this.stage?.node.dataset.step &&
      ["mark", "live", "steps"].every((part) => status[part] === before[part])
    )
      return;
    this.commands.show(status);
    if (!this.stage) return this.#wait(status);
    this.stage.run = status;
    // Asked for first, so that the new steps are on their way while the rest is drawn.
    const shown = this.stage.player.span(0, status.steps, status.live);
    if (this.lamp) {
      this.lamp.enable(status.live && status.speed != null);
      this.stage.caption.textContent = this.lamp.enabled ? "Drag the lamp to move the food." : "";
    }
    if (another || status.steps !== before.steps) this.#plot(status);
    return shown;
  }

  #build(status) {
    this.stage?.player.halt();
    this.stage = this.lamp = null;
    if (!status.identity) return;
    const reel = (first) =>
      this.status.reel?.first === first
        ? this.status.reel
        : attempt(() => get("reel", { run: this.name, first }));
    this.stage = new Stage(status, reel, (tape) => this.#point(tape.frame));
    if (this.stage.drawing?.hasLamp && !this.stage.drawing.estimated) {
      this.lamp = new LampHandle(this.stage.drawing, (x, y) =>
        attempt(() => post("lamp", { run: this.name, x, y })),
      );
    }
    this.stage.node.append(panel("curve", "Learning curve", this.chart.node));
    if (status.commands) this.stage.node.append(this.commands.node);
    fill(this.place, this.stage.node);
  }

  /** In place of a stage, while there is no log to draw from. */
  #wait({ live, speed }) {
    const [title, text] =
      live || speed != null
        ? ["First, the commands", "The robot is finding out which motor does what, and how well it sees."]
        : ["Nothing to show", "This run has no steps that can be read."];
    fill(
      this.place,
      html("div", { class: "setting-up" }, html("h1", {}, title), html("p", {}, text), this.commands.node),
    );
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
