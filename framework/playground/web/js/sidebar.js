// Channels, the people to act as with their roles, and the bot.

import { byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { look } from "./live.js";
import { userMenu } from "./menus.js";
import { appTag, avatar, displayName, nameColor, roleDot, rolesOf } from "./people.js";
import { channelIcon, on, state } from "./state.js";

const statuses = { starting: "Starting…", online: "Online", failed: "Failed to start", waiting: "Waiting for a bot" };

/** The newest message of each channel, and the newest that was seen. */
let latest = {};
const seen = {};

function go(view) {
  document.body.removeAttribute("data-sidebar");
  look(view);
}

function drawChannels() {
  fill(byId("channels"), state.guild.channels.map(({ id, name, type }) =>
    h("button.channel", {
      "data-key": id,
      "aria-current": id === state.channelId && "page",
      "data-unread": BigInt(latest[id] ?? 0) > BigInt(seen[id] ?? 0),
      onclick: () => go({ channel: id }),
    }, icon(channelIcon({ type })), name)));
}

function person(user, attributes, caption) {
  const roles = user.bot ? [] : rolesOf(user.id);
  return h("button.person", { "data-key": user.id, oncontextmenu: (event) => userMenu(event, user), ...attributes },
    avatar(user),
    h("span.person-text", null,
      h("span", null, h("span.name", { "--color": nameColor(user.id) }, displayName(user)), appTag(user)),
      caption,
      roles.length > 0 && h("span.roles", null, roles.map((role) => h("span.chip", null, roleDot(role), role.name)))),
    user.id === state.userId && icon("check"));
}

function drawPeople() {
  const people = state.guild.members.map(({ user }) => user).filter((user) => !user.bot);
  fill(byId("people"), people.map((user) =>
    person(user, { "aria-pressed": String(user.id === state.userId), onclick: () => go({ user: user.id }) },
      user.id === state.guild.owner_id && h("small", null, "Server and app owner"))));
}

function drawBot() {
  const user = state.guild.bot;
  const { status } = state.bot;
  fill(byId("bot"), person(user, { "aria-haspopup": "menu", onclick: (event) => userMenu(event, user) },
    h("small", { "data-status": status }, statuses[status])));
}

on("guild", () => {
  byId("guild-name").textContent = state.guild.name;
  drawChannels();
  drawPeople();
  drawBot();
});

on("bot", drawBot);

on("latest", (ids) => {
  latest = ids;
  seen[state.channelId] = latest[state.channelId];
  drawChannels();
});
