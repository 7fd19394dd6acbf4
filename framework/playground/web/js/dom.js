// The page builds every node here. Strings become text nodes; nothing is ever parsed as HTML.

export const byId = (id) => document.getElementById(id);

/**
 * h("button.primary", {onclick, "aria-label": "Go"}, children...) builds an element.
 * Names that start with "--" set CSS variables. Null, undefined and false are left out.
 */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  if (tag === "button") node.type = "button";
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => children.flat(Infinity).filter(Boolean);

/** Replaces a node's children. */
export function fill(node, ...children) {
  keepingFocus(() => node.replaceChildren(...present(children)));
}

/** Runs a redraw that may replace the focused element. */
export function keepingFocus(redraw) {
  const focused = document.activeElement;
  redraw();
  if (focused !== document.activeElement) refocus(focused);
}

/** Focuses an element or, if it has been redrawn, the one that now has its data-key. Reports whether it could. */
export function refocus(node) {
  const current = node.isConnected ? node : document.querySelector(`[data-key="${CSS.escape(node.dataset.key)}"]`);
  current?.focus({ preventScroll: true });
  return current === document.activeElement && current !== document.body;
}

let lastId = 0;
export const uniqueId = () => `node-${++lastId}`;

export const cssColor = (number) => `#${Number(number).toString(16).padStart(6, "0")}`;

/** Links to a web address. Any other scheme leaves the children unlinked. */
export function link(url, selector, ...children) {
  if (!/^https?:\/\//i.test(url ?? "")) return h(`span${selector}`, null, children);
  return h(`a${selector}`, { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, children);
}

/** Handles a keydown event if the table has its key, and reports whether it did. */
export function handleKey(event, table) {
  const action = !event.isComposing && table[event.key];
  if (!action) return false;
  event.preventDefault();
  action();
  return true;
}

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

export const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
