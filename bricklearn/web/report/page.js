// The report's charts, paths and replay, drawn from the data inside the page.

import { Chart } from "web/common/chart.js";
import { bindKeys, byId, fill, html } from "web/common/dom.js";
import { whole } from "web/common/format.js";
import { Commands } from "web/run/commands.js";
import { RunView } from "web/run/run-view.js";
import { Arena } from "web/worlds/arena.js";

const PATHS_AT_EACH_END = 3;
const LONGEST_PATH = 400;

const chartOf = (content) => new Chart().show(content).node;

/** The first few episodes and the last few; of an episode without end, stretches. */
function paths(run, segments) {
  const stretches = [];
  for (const frame of segments.flatMap((segment) => segment.frames)) {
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

function replay(place, run, segments) {
  let segment = null;
  const view = new RunView(run, async (first) => (view.player.timeline?.last === first ? null : segment));
  const load = (index) => {
    segment = segments[index];
    view.player.span(segment.first, segment.first + segment.frames.length);
  };
  const option = ({ first, frames }, index) =>
    html(
      "option",
      { selected: index === segments.length - 1 },
      `steps ${whole(first + 1)} to ${whole(first + frames.length)}`,
    );
  const choice = html("select", { onchange: () => load(choice.selectedIndex) }, segments.map(option));
  const note = html("label", { class: "hint" }, "A report has room for parts of a run this long: ", choice);
  fill(place, segments.length > 1 && note, view.node);
  bindKeys(place, view.player.keys);
  load(segments.length - 1);
}

function drawRun(article, { run, segments, charts }) {
  const part = (name) => article.querySelector(`[data-part=${name}]`);
  for (const [name, contents] of Object.entries(charts)) part(name)?.append(...contents.map(chartOf));
  part("paths")?.append(...paths(run, segments));
  const commands = new Commands().show(run);
  part("commands")?.append(commands.body, commands.note);
  if (run.steps) replay(part("replay"), run, segments);
}

const report = JSON.parse(byId("data").textContent);
document
  .querySelectorAll("[data-comparison]")
  .forEach((place, index) => fill(place, report.comparisons[index].charts.map(chartOf)));
document.querySelectorAll("[data-run]").forEach((article, index) => {
  const draw = () => drawRun(article, report.runs[index]);
  if (article.matches("details")) article.addEventListener("toggle", draw, { once: true });
  else draw();
});
