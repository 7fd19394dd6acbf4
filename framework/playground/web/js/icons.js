// Line icons on a 24 by 24 grid.

import { h } from "./dom.js";

const ring = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";

const paths = {
  alert: `${ring}M12 7.5v5.5M12 16.5v.1`,
  at: "M12 8a4 4 0 1 0 0 8a4 4 0 0 0 0-8M16 8v5a2.5 2.5 0 0 0 5 0v-1a9 9 0 1 0-4 7.5",
  check: "M5 12.5l4.5 4.5L19 7.5",
  chevron: "M6 9l6 6 6-6",
  clock: `${ring}M12 7v5l3.5 2`,
  close: "M6 6l12 12M18 6L6 18",
  external: "M14 5h5v5M19 5l-8 8M10 6H5v13h13v-5",
  eye: "M2 12q4-7 10-7t10 7q-4 7-10 7T2 12M12 9.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  forum: "M3 4h13v9H8l-3 3v-3H3zM10 16v2h7l3 3v-3h1V9h-2",
  hash: "M10 4L8 20M16 4l-2 16M5 9h15M4 15h15",
  image: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9v.1",
  menu: "M4 7h16M4 12h16M4 17h16",
  more: "M5 11.5v1M12 11.5v1M19 11.5v1",
  panel: "M3 5h18v14H3zM15 5v14",
  pin: "M9 4h6M10 4v6l-3 4h10l-3-4V4M12 14v7",
  plus: "M12 5v14M5 12h14",
  reply: "M10 6l-6 5 6 5M4 11h10q6 0 6 8",
  restart: "M19.5 13a7.5 7.5 0 1 1-2-6.2L20 9M20 4v5h-5",
  send: "M4 4l17 8-17 8 3-8zM7 12h7",
  skip: "M4 6l7 6-7 6zM13 6l7 6-7 6z",
  slash: "M15 5L9 19",
  smile: `${ring}M8.5 14.5q3.5 3.5 7 0M9 9.5v.5M15 9.5v.5`,
  speaker: "M4 9h4l5-4v14l-5-4H4zM17 8q3 4 0 8",
  thread: "M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5",
};

const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

export function icon(name) {
  const node = svg("svg");
  node.setAttribute("viewBox", "0 0 24 24");
  node.setAttribute("aria-hidden", "true");
  node.classList.add("icon");
  node.appendChild(svg("path")).setAttribute("d", paths[name]);
  return node;
}

export const iconButton = (label, name, onclick, attributes) =>
  h("button.icon-button", { "aria-label": label, title: label, onclick, ...attributes }, icon(name));
