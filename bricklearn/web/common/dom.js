// Building pages. Strings only ever become text nodes and attribute values, so names stay text.

const SVG = "http://www.w3.org/2000/svg";

function populate(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);

/** An element. `onclick` adds a listener, `--name` sets a CSS variable, and false or null is left out. */
export const html = (tag, attributes = {}, ...children) =>
  populate(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  populate(document.createElementNS(SVG, tag), attributes, children);

export const adjust = (node, attributes) => populate(node, attributes, []);

export const fill = (node, ...children) => node.replaceChildren(...present(children));

export const byId = (id) => document.getElementById(id);

export const panel = (kind, title, ...children) =>
  html("section", { class: `panel ${kind}` }, html("h2", {}, title), children);

/** Calls `actions[key]`, unless the key means something to the control that has the focus. */
export function bindKeys(root, actions) {
  root.addEventListener("keydown", (event) => {
    const taken =
      event.defaultPrevented ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.target.closest("dialog, select, input:not([type=range], [type=checkbox], [type=radio])") ||
      (event.key === " " && event.target.closest("button, summary, input:not([type=range])")) ||
      (event.key.length > 1 && event.target.closest("input"));
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (taken || !action) return;
    event.preventDefault();
    action();
  });
}
