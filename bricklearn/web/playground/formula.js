// A learner's update rule, with the present step's numbers written under its symbols.

import { html } from "web/common/dom.js";
import { brief, counted, whole } from "web/common/format.js";
import { DIRECTIONS } from "web/worlds/grid.js";

const term = (symbol, value, kind = "") =>
  html("span", { class: `term ${kind}` }, html("i", {}, symbol), html("b", {}, value ?? "·"));
const sign = (symbol) => html("span", { class: "term sign" }, html("i", {}, symbol), html("b", {}, symbol));
const number = (value) => (value == null ? null : brief(value));
const operand = (value) => (value < 0 ? `(${brief(value)})` : number(value));

function valueUpdate(frame, { learner, alpha, gamma }) {
  const update = frame?.update ?? {};
  const future = term(learner === "q" ? "max Q(s′, ·)" : "Q(s′, a′)", operand(update.future));
  const terms = [
    [
      term("Q(s, a)", number(update.new), "result"),
      sign("←"),
      term("Q(s, a)", number(update.old)),
      sign("+"),
      term("α", alpha),
      sign("×"),
    ],
    [
      sign("("),
      term("r", number(update.reward)),
      sign("+"),
      term("γ", gamma),
      sign("×"),
      future,
      sign("−"),
      term("Q(s, a)", operand(update.old)),
      sign(")"),
    ],
  ];
  const waiting =
    frame && learner === "sarsa" ? "SARSA updates a step once it knows the next action, a′." : "";
  return { terms, rule: frame?.update, note: waiting };
}

function planUpdate(frame) {
  const update = frame?.update ?? {};
  const future = term("mean of max Q(s′, ·)", operand(update.future));
  const terms = [
    [term("Q(s, a)", number(update.new), "result"), sign("←"), term("mean r", number(update.reward))],
    [sign("+"), term("γ", number(update.gamma)), sign("×"), future],
  ];
  const tries = update.tries > 1 ? `${whole(update.tries)} tries` : "one try";
  return { terms, rule: frame?.update, more: ` The means are over its ${tries}.` };
}

function creditUpdate(frame) {
  const rule = frame && frame.percept * 4 + frame.action;
  const [, strength, gain] = frame?.changes.find(([changed]) => changed === rule) ?? [];
  const old = gain && Math.abs(strength - gain) > 1e-4 * Math.abs(strength) ? strength - gain : gain && 0;
  const terms = [
    [term("W(s, a)", number(strength), "result"), sign("←"), term("W(s, a)", number(old)), sign("+")],
    [term("its share of the reward", number(gain))],
  ];
  const others = gain
    ? ` Smaller shares went back to ${counted(frame.changes.filter((change) => change[2]).length - 1, "earlier rule")}.`
    : "";
  return {
    terms,
    rule: gain ? frame : null,
    note: "Credit comes only with a reward. Before the first, the colours show what it hopes for.",
    more: others,
  };
}

function memoryUpdate(frame) {
  const noted = frame?.explored ? DIRECTIONS[frame.action] : null;
  const terms = [[term("primary(s)", noted, "result"), sign("←"), term("a", noted)]];
  const more = frame?.outcome === "goal" ? " The goal copies primary memory to secondary." : "";
  return { terms, rule: noted ? frame : null, note: frame ? `It obeys secondary memory.${more}` : "", more };
}

const FORMS = { q: valueUpdate, sarsa: valueUpdate, planner: planUpdate, ps: creditUpdate, rpm: memoryUpdate };

/** `placeName(percept)` puts a cell into words. */
export function formula(frame, controls, placeName) {
  const { terms, rule, note, more = "" } = FORMS[controls.learner](frame, controls);
  const subject = rule
    ? `s is ${placeName(rule.percept)}, and a is ${DIRECTIONS[rule.action]}.${more}`
    : note;
  return [
    html(
      "div",
      { class: "terms" },
      terms.map((group) => html("span", {}, group)),
    ),
    html("p", { class: "hint" }, subject || "The numbers appear as it moves."),
  ];
}
