// One learner in the playground: its map, its formula and its score. The server does the learning.

import { post } from "web/app/server.js";
import { fill, html } from "web/common/dom.js";
import { brief, capital, counted, hue, whole } from "web/common/format.js";
import { Timeline } from "web/common/timeline.js";
import { formula } from "web/playground/formula.js";
import { DIRECTIONS, Grid } from "web/worlds/grid.js";

const LEARNER_NAMES = { q: "Q-learning", sarsa: "SARSA", planner: "Planner", ps: "Profit Sharing", rpm: "RPM" };
const RESULTS = { goal: "reached the goal", failed: "game over", cut_off: "ran out of time" };
const KEPT = 2500; // frames; more than an episode

export class Lane {
  /** `controls` holds the learner's name, alpha, gamma, epsilon and seed, and the map's text. */
  constructor(rows, controls, index) {
    this.controls = controls;
    this.name = LEARNER_NAMES[controls.learner];
    this.grid = new Grid(rows, controls.learner);
    this.timeline = new Timeline({ first: 0, rules: [], names: {}, frames: [] });
    this.endings = []; // the last frame of each finished episode
    for (const part of ["score", "choice", "formula", "verdict"]) this[part] = html("div", { class: part });
    this.node = html(
      "section",
      { class: "panel lane", "--colour": hue(index), "--shape": rows[0].length / rows.length },
      html("div", { class: "lane-head" }, html("h3", { class: "key" }, this.name), this.score),
      html("div", { class: "board" }, this.grid.node),
      html("div", { class: "remarks" }, this.choice, this.verdict),
      this.formula,
    );
    this.show(0);
  }

  /** The server's number for this lane. It refuses a bad map or parameter. */
  open() {
    this.opening ??= post("lane", this.controls).then(({ lane }) => lane);
    return this.opening;
  }

  /** Takes up to `steps` steps, stopping once `episodes` have ended. */
  async advance(steps, episodes) {
    const lane = await this.open();
    for (let taken = 0; taken < steps && this.endings.length < episodes; taken++) {
      if (this.timeline.position === this.timeline.last) {
        this.timeline.append(await post("steps", { lane, count: Math.max(steps, 200) }));
      }
      this.timeline.seek(this.timeline.position + 1);
      if (this.timeline.frame.outcome !== "going")
        this.endings.push({ ...this.timeline.frame, changes: null });
    }
    this.timeline.forget(KEPT);
  }

  show(seconds) {
    const { frame } = this.timeline;
    const { width } = this.grid;
    const placeName = (percept) =>
      `row ${Math.floor((percept % this.grid.marks.length) / width) + 1}, column ${(percept % width) + 1}`;
    this.grid.show(this.timeline, seconds);
    this.node.dataset.episodes = this.endings.length;
    const figure = (name, amount) => html("span", {}, `${name} `, html("b", {}, amount));
    fill(
      this.score,
      figure("episode", whole(frame?.episode ?? 0)),
      figure("step", whole(frame?.age ?? 0)),
      figure("reward", brief(frame?.earned ?? 0)),
    );
    fill(
      this.choice,
      frame && [html("b", {}, capital(DIRECTIONS[frame.action])), `: ${frame.why}`],
      frame &&
        frame.outcome !== "going" &&
        html("span", { class: `badge ${frame.outcome}` }, RESULTS[frame.outcome]),
    );
    const route = this.endings.at(-1)?.route;
    fill(
      this.verdict,
      this.endings.length > 0 &&
        (route
          ? ["Its arrows reach the goal in ", html("b", {}, counted(route, "step"))]
          : "Its arrows do not reach the goal yet"),
    );
    fill(this.formula, formula(frame, this.controls, placeName));
  }
}
