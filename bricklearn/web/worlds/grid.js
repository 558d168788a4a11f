// A grid map, with a triangle for each rule: green where its value is above zero, red where below.

import { adjust, fill, svg } from "web/common/dom.js";
import { brief } from "web/common/format.js";

export const CELLS = {
  ".": "floor",
  S: "start",
  G: "goal",
  "#": "wall",
  D: "damage",
  X: "game over",
  C: "cliff",
  B: "bonus",
};
export const DIRECTIONS = ["up", "right", "down", "left"];
const LABEL_SPOTS = [
  [0, -35],
  [32, 0],
  [0, 37],
  [-32, 0],
]; // a cell is 100 across
const STRIPES = "M-46 16 16-46M-46 46 46-46M-16 46 46-16M14 46 46 14";
const NEVER_LEFT = "#GXC";
const MOST_LABELLED = 16; // columns or rows, past which numbers are too small to read
const ROOMY_PIXELS = 44; // across a cell; a smaller one shows no values, and larger step numbers

const cellKind = (mark) => CELLS[mark].replace(" ", "-");

function label(value) {
  const size = Math.abs(value);
  if (size < 0.005) return size ? (value > 0 ? "+" : "−") : "";
  return brief(Number(value.toFixed(size < 0.095 ? 2 : size < 10 ? 1 : 0)));
}

export class Grid {
  /** `rows` are the map's lines of text; `learner` is a name. */
  constructor(rows, learner) {
    this.learner = learner;
    this.exploring = ["ps", "planner"].includes(learner) ? "Trying" : "Random"; // these explore on purpose
    // Credit fades so quickly with distance that only a cell's own rules can share a scale.
    this.scaledByCell = learner === "ps";
    this.marks = rows.join("");
    this.width = rows[0].length;
    this.labelled = Math.max(this.width, rows.length) <= MOST_LABELLED;
    this.drawn = new Map();
    for (const layer of ["values", "route", "trace", "solution", "walk", "top"])
      this[layer] = svg("g", { class: layer });
    this.walker = svg("g", { class: "walker" }, svg("circle", { r: 17 }), svg("text"));
    const [across, down] = [this.width * 100, rows.length * 100];
    const special = [...this.marks].flatMap((mark, cell) => (mark === "." ? [] : this.#tile(mark, cell)));
    const lines = [
      ...rows.map((_, row) => `M0 ${row * 100}H${across}`),
      ...[...rows[0]].map((_, column) => `M${column * 100} 0V${down}`),
    ];
    const outline = { width: across, height: down };
    this.node = svg(
      "svg",
      { class: "grid", viewBox: `-3 -3 ${across + 6} ${down + 6}`, role: "img", "aria-label": "The map" },
      svg("rect", { class: "ground", ...outline }),
      [this.route, this.trace, this.values],
      svg("path", { class: "lines", d: lines.join("") }),
      special,
      svg("rect", { class: "rim", ...outline }),
      [this.solution, this.walk, this.walker, this.top],
    );
    this.walker.setAttribute("visibility", "hidden");
    new ResizeObserver(() => {
      const { width, height } = this.node.getBoundingClientRect();
      this.node.classList.toggle(
        "cramped",
        Math.min(width / this.width, height / rows.length) < ROOMY_PIXELS,
      );
    }).observe(this.node);
  }

  centre(percept) {
    const cell = percept % this.marks.length;
    return [(cell % this.width) * 100 + 50, Math.floor(cell / this.width) * 100 + 50];
  }

  at(percept, attributes, ...children) {
    return svg("g", { transform: `translate(${this.centre(percept)})`, ...attributes }, children);
  }

  /** The cell under a pointer event, or null. */
  cellAt(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      this.node.getScreenCTM().inverse(),
    );
    const cell = Math.floor(y / 100) * this.width + Math.floor(x / 100);
    return x >= 0 && x < this.width * 100 && y >= 0 && cell < this.marks.length ? cell : null;
  }

  show(timeline, seconds) {
    const frames = timeline.episode();
    const now = timeline.frame?.after ?? this.marks.indexOf("S");
    // Once a bonus is taken, the same cells are other percepts, with rules of their own.
    this.#showValues(timeline, (now - (now % this.marks.length)) * 4);
    this.#showWalk(frames);
    const [x, y] = this.centre(now);
    this.walker.classList.toggle("random", Boolean(timeline.frame?.explored));
    adjust(this.walker, { visibility: "visible", "--x": `${x}px`, "--y": `${y}px` });
    adjust(this.walker, { "--glide": `${seconds < 0.05 ? 0 : Math.min(seconds, 0.2)}s` });
    this.walker.lastChild.textContent = timeline.frame?.age ?? "";
  }

  /** The exact solution: each cell's value and best moves, and a best route. Null takes it away. */
  showSolution(solution) {
    const cells = solution?.cells.map(({ cell, value, moves }) =>
      this.at(
        cell,
        {},
        moves.map((move) =>
          svg("path", { d: "M-8-41 0-53 8-41z", transform: `rotate(${move * 90})translate(17)` }),
        ),
        this.labelled && svg("text", { x: -46, y: 40 }, label(value) || "0"),
      ),
    );
    fill(this.solution, cells);
    fill(
      this.route,
      solution && svg("polyline", { points: solution.route.map((cell) => this.centre(cell)).join(" ") }),
    );
  }

  #tile(mark, cell) {
    const solid = NEVER_LEFT.includes(mark);
    const words = mark === "#" ? [] : CELLS[mark].toUpperCase().split(" ");
    const text = solid
      ? words.map((word, line) => svg("text", { y: (line - (words.length - 1) / 2) * 26 }, word))
      : [
          svg("path", { d: "M-48-48h42l-42 42z" }),
          svg("text", { x: -35, y: -34 }, mark),
          mark === "D" && [
            svg("path", { class: "stripes", d: STRIPES }),
            svg("text", { class: "word", y: -21 }, "DAMAGE"),
          ],
        ];
    const edge = solid ? 50 : 47;
    const square = svg("rect", { x: -edge, y: -edge, width: 2 * edge, height: 2 * edge });
    return this.at(cell, { class: `tile ${cellKind(mark)} ${solid ? "solid" : "open"}` }, square, text);
  }

  #showValues(timeline, offset) {
    const cells = new Set(this.drawn.keys());
    let largest = 0;
    for (const [rule, value] of timeline.rules) {
      if (rule < offset || rule >= offset + 4 * this.marks.length) continue;
      if (value) cells.add((rule - offset) >> 2);
      largest = Math.max(largest, Math.abs(value));
    }
    for (const cell of cells) {
      if (NEVER_LEFT.includes(this.marks[cell])) continue;
      const values = DIRECTIONS.map((_, move) => timeline.strength(offset + cell * 4 + move));
      const scale = this.scaledByCell ? 3 * Math.max(...values) : largest;
      const depths = values.map((value) =>
        (value ? 0.1 + 0.75 * Math.sqrt(Math.abs(value) / scale) : 0).toFixed(2),
      );
      const ranks = timeline.ranks(offset + cell * 4, 4, this.learner);
      const look = `${ranks} ${depths}`;
      if (this.drawn.get(cell)?.look === look) continue;
      const node = this.drawn.get(cell)?.node ?? this.values.appendChild(this.at(cell, {}));
      this.drawn.set(cell, { node, look });
      this.#paint(node, values, ranks, depths);
    }
  }

  #paint(node, values, ranks, depths) {
    const top = Math.max(...ranks);
    const best = ranks.indexOf(top) === ranks.lastIndexOf(top) ? ranks.indexOf(top) : -1;
    const turned = (move) => `rotate(${move * 90})`;
    fill(
      node,
      values.map((value, move) =>
        svg("path", {
          class: value > 0 ? "good" : "bad",
          d: "M-50-50H50L0 0z",
          transform: turned(move),
          "fill-opacity": depths[move],
        }),
      ),
      best >= 0 && svg("path", { class: "best", d: "M0-13 11 3H4v9h-8V3h-7z", transform: turned(best) }),
      this.labelled &&
        LABEL_SPOTS.map(([x, y], move) =>
          svg("text", { x, y, class: move === best && "top" }, label(values[move])),
        ),
    );
  }

  /** Each cell bears the number of the step that last entered it. */
  #showWalk(frames) {
    const entered = new Map(frames.map((frame) => [frame.after, frame]));
    const path = frames.length ? [frames[0].percept, ...frames.map((frame) => frame.after)] : [];
    const badge = (frame) =>
      this.at(
        frame.after,
        { class: frame.explored ? "visit random" : "visit" },
        svg("circle", { r: 14 }),
        svg("text", { class: frame.age > 99 && "long" }, frame.age),
        frame.explored && [
          svg("rect", { x: -29, y: 13, width: 58, height: 15, rx: 7 }),
          svg("text", { class: "tag", y: 21 }, this.exploring),
        ],
      );
    fill(this.trace, svg("polyline", { points: path.map((cell) => this.centre(cell)).join(" ") }));
    fill(this.walk, [...entered.values()].map(badge));
  }
}
