// The rule table as bars, and the credit that the last reward sent back along its episode.

import { adjust, fill, html, panel } from "web/common/dom.js";
import { brief, hue, signed, whole } from "web/common/format.js";
import { UNTRIED } from "web/common/timeline.js";

const MOST_PERCEPTS = 6;
const LATEST_PERCEPTS = 4; // shown of a table that has more
const MOST_ACTIONS = 6;
const MOST_LINKS = 5;
const QUIET_STEPS = 3; // between rewards; flashing any oftener would only flicker
const PROMISE = "A reward above zero will show here, with the credit that it sends back along its episode.";
const HOPE = "Until the first reward, the bars show what it hopes of each rule. Then credit takes over.";

const upTo = (count) => Array.from({ length: count }, (_, index) => index);

/** An episode's last stretches of one rule each, newest first. A rule's gain goes to its newest stretch. */
function creditChain(frames, actions) {
  const gains = new Map(frames.at(-1).changes.map(([rule, , gain]) => [rule, gain]));
  const links = [];
  for (const { percept, action } of [...frames].reverse()) {
    const rule = percept * actions + action;
    if (links.at(-1)?.rule === rule) links.at(-1).times += 1;
    else if (links.length === MOST_LINKS) break;
    else
      links.push({
        rule,
        percept,
        action,
        times: 1,
        gain: gains.get(rule),
        again: links.some((link) => link.rule === rule),
      });
  }
  return links;
}

export class Rules {
  constructor(run) {
    this.run = run;
    const longest = Math.min(Math.max(...run.actions.map((name) => name.length)), 10);
    this.table = html("div", { class: "rule-table", "--letters": longest });
    this.chain = html("div", { class: "chain" });
    this.node = panel("rules", "Rules and their strengths", this.table, this.chain);
    this.cards = new Map();
  }

  show(timeline) {
    const percepts = this.#percepts(timeline);
    const cards = new Map(
      percepts.map((percept) => [percept, this.cards.get(percept) ?? this.#card(timeline.names[percept])]),
    );
    if (`${percepts}` !== `${[...this.cards.keys()]}`)
      fill(
        this.table,
        [...cards.values()].map((card) => card.node),
      );
    this.cards = cards;
    const rewarded = timeline.latest((frame) => frame.reward > 0);
    const links = rewarded ? creditChain(timeline.episode(rewarded.step), this.run.actions.length) : [];
    const step = rewarded?.step ?? 0;
    const flows = step > this.rewardStep + QUIET_STEPS && !matchMedia("(prefers-reduced-motion)").matches;
    if (!step || step !== this.rewardStep) this.#showChain(timeline, rewarded, links, flows);
    this.rewardStep = step;
    for (const [percept, card] of cards) this.#fillCard(card, percept, timeline, flows ? links : []);
  }

  /** Every percept of a small table; of a large one, the latest few, each keeping its place. */
  #percepts(timeline) {
    if (this.run.percepts <= MOST_PERCEPTS) return upTo(this.run.percepts);
    const latest = new Set();
    timeline.latest((frame) => latest.add(frame.percept).size === LATEST_PERCEPTS);
    const fresh = [...latest].filter((percept) => !this.cards.has(percept));
    const kept = [...this.cards.keys()].map((percept) => (latest.has(percept) ? percept : fresh.pop()));
    return [...kept, ...fresh].filter((percept) => percept !== undefined);
  }

  #card(name) {
    const bars = upTo(Math.min(this.run.actions.length, MOST_ACTIONS)).map(() =>
      html(
        "div",
        {},
        html("span"),
        html("span", { class: "bar" }, html("i")),
        html("span", { class: "amount" }),
      ),
    );
    return { bars, node: html("div", {}, html("h3", {}, name), bars) };
  }

  /** Bars are scaled within a percept, since only its own rules compete. */
  #fillCard({ node, bars }, percept, timeline, links) {
    const { actions } = this.run;
    const frame = timeline.frame?.percept === percept ? timeline.frame : null;
    const strengths = actions.map((_, action) => timeline.strength(percept * actions.length + action));
    const ranks = timeline.ranks(percept * actions.length, actions.length, this.run.learner);
    const [top, least] = [Math.max(...ranks), Math.min(...ranks)];
    const low = Math.min(...strengths, 0);
    const span = Math.max(top, 0) - low || 1;
    const shown = upTo(actions.length)
      .sort((a, b) => ranks[b] - ranks[a])
      .slice(0, bars.length)
      .sort((a, b) => a - b);
    node.className = frame ? "card current" : "card";
    shown.forEach((action, place) => {
      const strength = strengths[action];
      const back = links.findIndex((link) => link.gain && link.rule === percept * actions.length + action);
      adjust(bars[place], {
        class: `rule ${ranks[action] === top && top > least ? "strongest" : ""} ${frame?.action === action ? "chosen" : ""}`,
        "--colour": hue(action),
        "--from": (Math.min(strength, 0) - low) / span,
        "--size": Math.abs(strength) / span,
      });
      bars[place].firstChild.textContent = actions[action];
      bars[place].lastChild.textContent = ranks[action] === UNTRIED ? "untried" : brief(strength);
      if (back >= 0) {
        const flash = [{ background: "#ffd45c" }, { background: "transparent" }];
        bars[place].animate(flash, { duration: 1200, delay: 140 * back });
      }
    });
  }

  #showChain(timeline, rewarded, links, flows) {
    this.chain.classList.toggle("flowing", flows);
    const hoping = this.run.learner === "ps" && !(timeline.frame?.return > 0) && timeline.rules.size > 0;
    if (!rewarded) return fill(this.chain, html("p", { class: "hint" }, hoping ? HOPE : PROMISE));
    const link = ({ percept, action, times, gain, again }, back) =>
      html(
        "li",
        { class: gain ? "link paid" : "link", "--back": back + 1, "--colour": hue(action) },
        html("small", {}, timeline.names[percept]),
        html("b", {}, this.run.actions[action], times > 1 && ` ×${times}`),
        html("span", { class: "gain" }, !gain ? "no change" : again ? "same rule" : signed(gain)),
      );
    const source = html(
      "li",
      { class: "link source", "--back": 0 },
      html("small", {}, `step ${whole(rewarded.step)}`),
      html("b", {}, "Reward"),
      html("span", { class: "gain" }, signed(rewarded.reward)),
    );
    return fill(
      this.chain,
      html("ol", { "aria-label": "Credit from the last reward, newest step first" }, source, links.map(link)),
    );
  }
}
