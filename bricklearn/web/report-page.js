// The report's charts, paths and replay, drawn from the data inside the page.

import { Arena } from "./arena.js";
import { Chart } from "./chart.js";
import { Commands } from "./commands.js";
import { bindKeys, byId, fill, html } from "./dom.js";
import { whole } from "./format.js";
import { Stage, hasRobot } from "./stage.js";

const PATHS_AT_EACH_END = 3;
const LONGEST_PATH = 400;

const chartOf = (content) => new Chart().show(content).node;

/** The first few episodes and the last few; of an episode without end, stretches. */
function paths(run, reels) {
  const stretches = [];
  for (const frame of reels.flatMap((reel) => reel.frames)) {
    const open = stretches.at(-1);
    const follows = open?.at(-1).episode === frame.episode && open.at(-1).step === frame.step - 1;
    if (follows && open.length < LONGEST_PATH) open.push(frame);
    else stretches.push([frame]);
  }
  if (stretches.length > 2 * PATHS_AT_EACH_END) {
    if (stretches.at(-1).at(-1).outcome === "going") stretches.pop();
    stretches.splice(PATHS_AT_EACH_END, stretches.length - 2 * PATHS_AT_EACH_END);
  }
  return stretches.map((frames) => {
    const arena = new Arena(run);
    arena.showPath(frames);
    const [first, last] = [frames[0], frames.at(-1)];
    const complete = first.age === 1 && last.outcome !== "going";
    const extent = complete
      ? `${whole(last.age)} actions`
      : `steps ${whole(first.step)} to ${whole(last.step)}`;
    return html(
      "figure",
      {},
      arena.node,
      html("figcaption", {}, html("b", {}, `Episode ${whole(last.episode)}`), extent),
    );
  });
}

function replay(place, run, reels) {
  let reel = null;
  const stage = new Stage(run, async (first) => (stage.player.tape?.last === first ? null : reel));
  const load = (index) => {
    reel = reels[index];
    stage.player.span(reel.first, reel.first + reel.frames.length);
  };
  const option = ({ first, frames }, index) =>
    html(
      "option",
      { selected: index === reels.length - 1 },
      `steps ${whole(first + 1)} to ${whole(first + frames.length)}`,
    );
  const choice = html("select", { onchange: () => load(choice.selectedIndex) }, reels.map(option));
  const note = html("label", { class: "hint" }, "A report has room for parts of a run this long: ", choice);
  fill(place, reels.length > 1 && note, stage.node);
  bindKeys(place, stage.player.keys);
  load(reels.length - 1);
}

function furnishRun(article, { run, reels, charts }) {
  const fillPart = (name, nodes) => {
    const part = article.querySelector(`[data-part=${name}]`);
    if (!part) return;
    if (nodes.length) fill(part, nodes);
    else part.closest("section").remove();
  };
  for (const [name, contents] of Object.entries(charts)) fillPart(name, contents.map(chartOf));
  fillPart("paths", hasRobot(run) ? paths(run, reels) : []);
  const commands = new Commands().show(run);
  fillPart("commands", run.commands ? [commands.body, commands.note] : []);
  if (run.steps) replay(article.querySelector("[data-part=replay]"), run, reels);
}

const report = JSON.parse(byId("data").textContent);
document
  .querySelectorAll("[data-comparison]")
  .forEach((place, index) => fill(place, report.comparisons[index].charts.map(chartOf)));
document.querySelectorAll("[data-run]").forEach((article, index) => {
  const draw = () => furnishRun(article, report.runs[index]);
  if (article.matches("details")) article.addEventListener("toggle", draw, { once: true });
  else draw();
});
