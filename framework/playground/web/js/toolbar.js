// The bar above the channel: restart the bot, skip ahead, show the side columns.

import { post } from "./api.js";
import { byId, fill, h, plural } from "./dom.js";
import { icon } from "./icons.js";
import { dots } from "./notes.js";
import { avatar, displayName } from "./people.js";
import { actingUser, channelIcon, channelTitle, on, openChannel } from "./state.js";
import { toast, toastError } from "./toast.js";

function control(face, action, body, report) {
  const button = h("button.button", { onclick: run }, face);
  async function run() {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    const waiting = button.appendChild(dots());
    await post(action, body).then((result) => toast(report(result)), toastError);
    button.ariaBusy = null;
    waiting.remove();
  }
  return button;
}

const restart = control([icon("restart"), h("span", null, "Restart bot")], "restart", {},
  ({ ms }) => `Restarted in ${Math.round(ms)} ms. Its cache is empty, so the next click reads the database.`);

const skip = (label, hours) => control(h("span", null, label), "skip", { hours },
  ({ evicted }) => `Skipped ${label}.${evicted ? ` ${plural(evicted, "idle ID")} expired; permanent ones stay.` : ""}`);

function drawer(id, label, iconName, attribute) {
  const button = h("button.icon-button", { id, "aria-label": label, title: label, onclick: () => document.body.toggleAttribute(attribute) }, icon(iconName));
  const reflect = () => (button.ariaExpanded = String(document.body.hasAttribute(attribute)));
  new MutationObserver(reflect).observe(document.body, { attributeFilter: [attribute] });
  reflect();
  return button;
}

const title = h("h1");
const acting = h("button", { id: "acting", title: "Act as someone else", onclick: () => document.body.toggleAttribute("data-sidebar") });
const clock = h("span", { id: "clock", title: "How far the clock has been moved" });

fill(byId("toolbar"),
  drawer("open-sidebar", "Channels and people", "menu", "data-sidebar"),
  title,
  clock,
  acting,
  h("div.controls", null,
    restart,
    h("div.skip", { role: "group", "aria-label": "Skip ahead" }, h("span", { title: "Skip ahead" }, icon("skip"), h("span", null, "Skip ahead")), skip("1 hour", 1), skip("21 days", 21 * 24))),
  drawer("open-inspector", "Inspector", "panel", "data-inspector"));

const wide = matchMedia("(width >= 1100px)");
const fitInspector = () => document.body.toggleAttribute("data-inspector", wide.matches);
wide.addEventListener("change", fitInspector);
fitInspector();

// Where the side columns are drawers, a press on the channel closes them.
byId("timeline").addEventListener("pointerdown", () => {
  document.body.removeAttribute("data-sidebar");
  if (!wide.matches) fitInspector();
});

function banner(text) {
  byId("banner").textContent = text;
  byId("banner").hidden = !text;
}

on("guild", () => {
  const channel = openChannel();
  fill(title, icon(channelIcon(channel)), h("span", null, channel.name));
  fill(acting, avatar(actingUser()), h("span", null, displayName(actingUser())));
  document.title = `${channelTitle(channel)} · Buttonwood playground`;
});

on("bot", ({ connect, error, skipped_hours: hours }) => {
  restart.hidden = Boolean(connect);
  const parts = [hours >= 24 && `${Math.floor(hours / 24)} d`, hours % 24 > 0 && `${hours % 24} h`].filter(Boolean);
  fill(clock, hours > 0 && [icon("clock"), `+${parts.join(" ")}`]);
  banner(error ? `The bot could not start: ${error}` : "");
});

on("disconnected", () => banner("The playground has stopped. This page reconnects when it runs again."));
