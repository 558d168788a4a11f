// Drawn, not typed, so that they look the same with any font.

import { svg } from "web/common/dom.js";

const OUTLINES = {
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  back: "M15.5 5 8.5 12l7 7 1.8-1.8L12.1 12l5.2-5.2z",
  forward: "M8.5 5l7 7-7 7-1.8-1.8L11.9 12 6.7 6.8z",
  end: "M6 6l8.5 6L6 18zM15.5 6H18v12h-2.5z",
};

export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: OUTLINES[name] }),
  );
