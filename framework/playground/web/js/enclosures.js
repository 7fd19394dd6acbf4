// What goes with the message being written: the message that it replies to, and its files.

import { uploadProblem } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { displayName } from "./people.js";
import { emit, on, state } from "./state.js";
import { toastError } from "./toast.js";

const byView = new Map();

/** The {replyTo, files} of the open channel's draft. */
export function enclosures() {
  const key = `${state.userId}:${state.channelId}`;
  if (!byView.has(key)) byView.set(key, { replyTo: null, files: [] });
  return byView.get(key);
}

export function enclose(change, held = enclosures()) {
  Object.assign(held, change);
  draw();
  emit("focus-composer");
}

export function attach(chosen) {
  const problem = [...chosen].map(uploadProblem).find(Boolean);
  if (problem) toastError(new Error(problem));
  enclose({ files: [...enclosures().files, ...[...chosen].filter((file) => !uploadProblem(file))] });
}

const chooser = h("input", {
  id: "attach",
  type: "file",
  multiple: true,
  hidden: true,
  onchange: () => {
    attach(chooser.files);
    chooser.value = "";
  },
});

export const attachControls = [chooser, iconButton("Attach files", "plus", () => chooser.click())];

const chip = (iconName, text, label, remove) => h("span.chip", null, icon(iconName), text, iconButton(label, "close", remove));

function draw() {
  const { replyTo, files } = enclosures();
  fill(byId("enclosures"),
    replyTo && chip("reply", `Replying to ${displayName(replyTo.author)}`, "Cancel reply", () => enclose({ replyTo: null })),
    files.map((file) => chip("file", file.name, `Remove ${file.name}`, () => enclose({ files: files.filter((other) => other !== file) }))));
}

on("view", draw);
on("reply", (replyTo) => enclose({ replyTo }));

const main = document.querySelector("main");
main.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
main.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length || event.target.type === "file") return;
  event.preventDefault();
  attach(event.dataTransfer.files);
});
