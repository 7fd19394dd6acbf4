// What --watch is doing, and Reset.

import { post } from "./api.js";
import { byId, fill, h, uniqueId } from "./dom.js";
import { icon } from "./icons.js";
import { look } from "./live.js";
import { dots } from "./notes.js";
import { on } from "./state.js";
import { toast, toastError } from "./toast.js";

function confirmReset() {
  const titleId = uniqueId();
  const close = () => dialog.close();
  const onsubmit = () => post("reset").catch(toastError);
  const dialog = h("dialog", { "aria-labelledby": titleId, onclose: () => dialog.remove() },
    h("form", { method: "dialog", onsubmit },
      h("header", null, h("h2", { id: titleId }, "Reset the playground?")),
      h("div.stack.scroll", null, "This deletes all messages, all changes to the guild and the playground's database, and puts the clock back."),
      h("footer", null, h("button.button", { onclick: close, autofocus: true }, "Cancel"), h("button.button.danger", { type: "submit" }, "Reset"))));
  document.body.append(dialog);
  dialog.showModal();
}

const building = h("span", { id: "building", role: "status" });
const problem = h("section", { id: "problem", role: "alert", hidden: true });

byId("toolbar").querySelector(".controls").append(h("button.button", { onclick: confirmReset }, "Reset"));
byId("toolbar").querySelector("h1").after(building);
byId("banner").after(problem);

const place = /([^\s():]+\.(?:go|toml|sql|mod)(?::\d+(?::\d+)?| line \d+)?)/;

// Splitting at a group leaves the places at the odd indexes.
const markPlaces = (text) => text.split(place).map((part, index) => (index % 2 ? h("strong", null, part) : part));

let shownProblem = "";

function showProblem({ build, problem: failure, status }) {
  const text = build?.error || failure || "";
  const title = build?.error ? "The bot does not build." : "The last start went wrong.";
  const goesOn = status === "online" && build ? " The last build that started is running." : "";
  if (shownProblem === title + goesOn + text) return; // a redraw would drop a selection
  shownProblem = title + goesOn + text;
  problem.hidden = !text;
  fill(problem, h("p.failure", null, icon("alert"), title + goesOn), h("pre", { tabindex: "0" }, markPlaces(text)));
}

let before;

on("bot", (bot) => {
  if (before && bot.resets > before.resets) {
    look({}); // afresh, since the updates do not list what a reset took
    toast("The world and its database are as new.");
  }
  if (before?.build && bot.build?.swaps > before.build.swaps) toast(`The new build is running, ${(bot.build.ms / 1000).toFixed(1)} s after the save.`);
  fill(building, bot.build?.building && [dots(), "Building"]);
  showProblem(bot);
  before = bot;
});
