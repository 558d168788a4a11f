// The grid playground's page: its controls, and the race that they set up.

import { UserError, attempt, get, post, say } from "web/app/server.js";
import { Chart } from "web/common/chart.js";
import { adjust, bindKeys, byId, fill, html } from "web/common/dom.js";
import { counted, whole } from "web/common/format.js";
import { MapEditor } from "web/playground/map-editor.js";
import { Race } from "web/playground/race.js";

const SPEEDS = [1, 2, 5, 10, 25, 100, 1000, Infinity]; // steps a second
const MAX_EPISODES = 10000;
const MAX_SIDE = 30;
const MAX_FILE_BYTES = 50000;

const fields = byId("controls").elements;
const editor = new MapEditor(
  () => fields.brush.value,
  reset,
  (text) => fill(byId("spoken"), text),
);
const charts = { age: new Chart(), earned: new Chart() };
let race = null;
let plotted = null;

const mapText = () => editor.text({ step_cost: fields.step_cost.value });
const controls = () => ({
  map: mapText(),
  ...Object.fromEntries(["alpha", "gamma", "epsilon", "seed"].map((name) => [name, fields[name].value])),
});

function wholeNumber(name, title, most) {
  const value = fields[name].valueAsNumber;
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new UserError(`${title} should be a whole number from 1 to ${whole(most)}.`);
}

/** Forgets all that was learned, and has the server check the map and the parameters. */
async function reset() {
  race?.halt();
  const focused = race?.lanes.findIndex((lane) => lane.grid.node === document.activeElement);
  const learners = [fields.learner.value, fields.rival.value].filter(Boolean);
  const fresh = new Race(editor.rows, controls(), learners, () => SPEEDS[fields.speed.value], showProgress);
  race = fresh;
  const valuing = learners.some((learner) => ["q", "sarsa"].includes(learner));
  for (const name of ["alpha", "gamma", "epsilon"])
    fields[name].closest(".dial").classList.toggle("unused", !valuing);
  plotted = null;
  for (const lane of race.lanes) editor.attach(lane.grid);
  fill(
    byId("lanes"),
    race.lanes.map((lane) => lane.node),
  );
  race.lanes[focused]?.grid.node.focus({ preventScroll: true });
  [fields.columns.value, fields.rows.value] = [editor.width, editor.rows.length];
  showProgress();
  const check = html("p");
  await attempt(() => Promise.all(fresh.lanes.map((lane) => lane.open())), check);
  if (race !== fresh) return;
  say(check.textContent);
  if (!check.textContent) await showSolution();
}

async function showSolution() {
  const asked = race;
  const { map, gamma } = asked.lanes[0].controls;
  const solution = fields.solution.checked ? await attempt(() => post("solution", { map, gamma })) : null;
  if (race !== asked) return;
  const shown = fields.solution.checked ? solution : null;
  for (const lane of race.lanes) lane.grid.showSolution(shown);
  const length = shown?.route.length ? counted(shown.route.length - 1, "step") : "never ends at the goal";
  fill(byId("best-route"), shown && `(${length})`);
}

function showProgress() {
  fields.pause.disabled = !race.running;
  const counts = `${race.lanes.map((lane) => lane.endings.length)}`;
  if (counts === plotted) return;
  plotted = counts;
  for (const [measure, up] of [
    ["age", "Steps in each episode"],
    ["earned", "Reward in each episode"],
  ]) {
    const line = ({ name, endings }) => ({
      name,
      x: endings.map((frame) => frame.episode),
      y: endings.map((frame) => frame[measure]),
      thin: endings.length > 300,
    });
    charts[measure].show({ up, across: "episode", numbered: true, series: race.lanes.map(line) });
  }
}

async function go(slowly) {
  await attempt(async () => {
    const episodes = wholeNumber("episodes", "Episodes", MAX_EPISODES);
    if (race.episodes >= episodes) await reset();
    await Promise.all(race.lanes.map((lane) => lane.open()));
    say("");
    await race.runTo(slowly ? race.episodes + 1 : episodes);
  });
  showProgress();
}

async function load(map, source) {
  const checked = await post("map", { map, source });
  Object.assign(editor, { rows: checked.rows, settings: checked.settings });
  for (const input of pair("step_cost")) input.value = checked.settings.step_cost;
  await reset();
}

async function loadFile() {
  const [file] = fields.file.files;
  if (!file) return;
  fields.file.value = "";
  if (file.size > MAX_FILE_BYTES)
    throw new UserError(`${file.name} is too large for the playground: over ${whole(MAX_FILE_BYTES)} bytes.`);
  await load(await file.text(), file.name);
}

async function save() {
  const { text } = await post("map", { map: mapText() });
  html("a", { href: `data:text/plain,${encodeURIComponent(text)}`, download: "map.txt" }).click();
}

const pair = (name) => fields[name].closest(".dial").querySelectorAll("input");

function halt() {
  race.halt();
  showProgress();
}

function showPalette() {
  document.documentElement.classList.toggle("colour-safe", fields.safe.checked);
}

function showSpeed() {
  const speed = SPEEDS[fields.speed.value];
  fields.speed.ariaValueText = byId("speed-name").textContent =
    speed === Infinity ? "flat out" : `${whole(speed)} / s`;
}

const resize = () =>
  editor.resize(wholeNumber("columns", "Columns", MAX_SIDE), wholeNumber("rows", "Rows", MAX_SIDE));
const examples = (await attempt(() => get("maps"))) ?? {};
const loadExample = () => load(examples[fields.example.value], fields.example.value);
const actions = {
  run: () => go(false),
  slow: () => go(true),
  step: () => race.step(),
  pause: halt,
  reset,
  save,
  open: () => fields.file.click(),
};
const changes = {
  solution: showSolution,
  safe: showPalette,
  file: loadFile,
  example: loadExample,
  columns: resize,
  rows: resize,
};
for (const name of ["learner", "rival", "seed"]) changes[name] = reset;

for (const [name, action] of Object.entries(actions))
  adjust(fields[name], { onclick: () => attempt(action) });
for (const [name, action] of Object.entries(changes))
  adjust(fields[name], { onchange: () => attempt(action) });
for (const name of ["alpha", "gamma", "epsilon", "step_cost"]) {
  for (const input of pair(name)) {
    const copy = () => pair(name).forEach((other) => other !== input && (other.value = input.value));
    adjust(input, { oninput: copy, onchange: reset });
  }
}
adjust(fields.speed, { oninput: showSpeed });
adjust(byId("controls"), { onsubmit: (event) => event.preventDefault() });

const shortcuts = { r: "run", e: "slow", n: "step", p: "pause", 0: "reset", a: "solution", c: "safe" };
bindKeys(
  document,
  Object.fromEntries(Object.entries(shortcuts).map(([key, name]) => [key, () => fields[name].click()])),
);

fill(
  byId("curves"),
  Object.values(charts).map((chart) => chart.node),
);
fill(
  fields.example,
  Object.keys(examples).map((name) => html("option", {}, name)),
);
showSpeed();
showPalette();
await attempt(loadExample);
