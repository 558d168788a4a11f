// The playground's map, changed by pointer or keyboard. The server checks it.

import { adjust, bindKeys, svg } from "web/common/dom.js";
import { clamp } from "web/common/format.js";
import { CELLS } from "web/worlds/grid.js";

const NEXT_KIND = { ".": "#", "#": "D", D: "X", X: "G" }; // any other becomes floor
const KIND_KEYS = { s: "S", g: "G", w: "#", d: "D", x: "X", f: "." };

export class MapEditor {
  /** `brush()` gives the mark to paint, or "" to cycle through them. `announce(text)` is for screen readers. */
  constructor(brush, onchange, announce) {
    Object.assign(this, { brush, onchange, announce, rows: ["SG"], settings: {}, cursor: 0 });
  }

  get width() {
    return this.rows[0].length;
  }

  /** In the format that the command line reads. */
  text(changed = {}) {
    const settings = Object.entries({ ...this.settings, ...changed }).map(
      ([name, value]) => `${name} = ${value}`,
    );
    return [...this.rows, ...settings].join("\n");
  }

  resize(width, height) {
    this.rows = Array.from({ length: height }, (_, row) =>
      (this.rows[row] ?? "").padEnd(width, ".").slice(0, width),
    );
    this.onchange();
  }

  /** Makes a drawn grid editable. */
  attach(grid) {
    const frame = svg("rect", { class: "cursor", x: -46, y: -46, width: 92, height: 92, rx: 6 });
    const cursor = grid.top.appendChild(svg("g", {}, frame));
    const point = (cell) => {
      this.cursor = clamp(cell, 0, grid.marks.length - 1);
      adjust(cursor, { transform: `translate(${grid.centre(this.cursor)})` });
    };
    const move = (right, down) => () => {
      const [row, column] = [Math.floor(this.cursor / this.width) + down, (this.cursor % this.width) + right];
      point(clamp(row, 0, this.rows.length - 1) * this.width + clamp(column, 0, this.width - 1));
      this.#describe();
    };
    const paint = () => this.#paint(this.brush());
    adjust(grid.node, {
      tabindex: 0,
      role: "application",
      "aria-label":
        "The map. Arrow keys pick a cell. S, G, W, D, X and F make it start, goal, wall, damage, game over and floor.",
      onfocus: () => point(this.cursor),
      onpointermove: (event) => grid.cellAt(event) !== null && point(grid.cellAt(event)),
      onclick: (event) => {
        if (grid.cellAt(event) === null) return;
        point(grid.cellAt(event));
        paint();
      },
    });
    bindKeys(grid.node, {
      ...Object.fromEntries(Object.entries(KIND_KEYS).map(([key, mark]) => [key, () => this.#paint(mark)])),
      ArrowLeft: move(-1, 0),
      ArrowRight: move(1, 0),
      ArrowUp: move(0, -1),
      ArrowDown: move(0, 1),
      Enter: paint,
      " ": paint,
    });
    point(this.cursor);
  }

  #paint(brush) {
    let marks = [...this.rows.join("")];
    const old = marks[this.cursor];
    const mark = brush || (marks.includes("S") ? (NEXT_KIND[old] ?? ".") : "S");
    if (mark === "S") marks = marks.map((each) => (each === "S" ? "." : each));
    marks[this.cursor] = mark === old && mark !== "S" ? "." : mark;
    this.rows = this.rows.map((_, row) => marks.slice(row * this.width, (row + 1) * this.width).join(""));
    this.#describe();
    this.onchange();
  }

  #describe() {
    const [row, column] = [Math.floor(this.cursor / this.width), this.cursor % this.width];
    this.announce(`Row ${row + 1}, column ${column + 1}: ${CELLS[this.rows[row][column]]}`);
  }
}
