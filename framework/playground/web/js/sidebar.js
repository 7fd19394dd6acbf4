// Channels, the people to act as, the roles, and the bot.

import { byId, fill, h } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { look } from "./live.js";
import { recall, remember } from "./memory.js";
import { channelMenu, roleMenu, userMenu } from "./menus.js";
import { appTag, avatar, displayName, nameColor, roleDot, rolesOf } from "./people.js";
import { editChannel, editPerson, editRole } from "./shape.js";
import { channelIcon, childrenOf, findChannel, findMember, isCategory, isDirect, isThread, on, state } from "./state.js";

const statuses = {
  starting: "Starting…", failed: "Failed to start", waiting: "Waiting for a bot", stopped: "Offline",
  online: "Online", idle: "Idle", dnd: "Do Not Disturb", invisible: "Invisible", offline: "Offline",
};
const activities = ["Playing", "Streaming", "Listening to", "Watching", null, "Competing in"];

/** The newest message of each channel, and the newest that the acting user has seen. */
let latest = {};
let seen = {};

const isNewer = (id, than) => BigInt(id ?? 0) > BigInt(than ?? 0);

function go(view) {
  document.body.removeAttribute("data-sidebar");
  look(view);
}

/** A row, and beside it a button for its context menu. */
function entry(row, name, menu) {
  row.addEventListener("contextmenu", menu);
  return h("div.entry", null, row, iconButton(`Settings of ${name}`, "more", menu, { "aria-haspopup": "menu", "data-key": `${row.dataset.key}:more` }));
}

function channelRow(channel) {
  const { id, name } = channel;
  const row = isCategory(channel) ? h("h3.category", { "data-key": id }, name) : h("button.channel", {
    "data-key": isThread(channel) ? `thread:${id}` : id, // a thread may have the ID of a message
    "aria-current": id === state.channelId && "page",
    "data-unread": isNewer(latest[id], seen[id]),
    onclick: () => go({ channel: id }),
  }, icon(channelIcon(channel)), h("span", null, name));
  const inside = [
    (state.guild.voice ?? []).filter((voice) => voice.channel_id === id).map((voice) => findMember(voice.user_id)?.user).filter(Boolean)
      .map((user) => h("p.listener", null, avatar(user), displayName(user))),
    childrenOf(id).filter((child) => !child.archived || child.id === state.channelId).map(channelRow),
  ];
  return [isDirect(channel) ? row : entry(row, name, (event) => channelMenu(event, channel)), isCategory(channel) ? inside : h("div.inside", null, inside)];
}

function drawChannels() {
  const outermost = state.guild.channels.filter((channel) => !findChannel(channel.parent_id));
  fill(byId("channels"), outermost.sort((a, b) => isCategory(a) - isCategory(b)).map(channelRow));
}

function person(user, attributes, ...captions) {
  const roles = user.bot ? [] : rolesOf(user.id);
  return h("button.person", { "data-key": user.id, ...attributes },
    avatar(user),
    h("span.person-text", null,
      h("span", null, h("span.name", { "--color": nameColor(user.id) }, displayName(user)), appTag(user), user.id === state.userId && icon("check")),
      captions,
      roles.length > 0 && h("span.roles", null, roles.map((role) => h("span.chip", null, roleDot(role), role.name)))));
}

const absence = (user) => !findMember(user.id) && (user.banned ? "Banned" : "Not in the server");

function drawPeople() {
  fill(byId("people"), state.guild.people.map((user) => {
    const facts = [
      user.id === state.guild.owner_id && "Server and app owner", absence(user), user.locale !== "en-US" && user.locale, user.blocks_dms && "DMs closed",
    ].filter(Boolean);
    const row = person(user, { "aria-pressed": String(user.id === state.userId), onclick: () => go({ user: user.id }) },
      facts.length > 0 && h("small", null, facts.join(" · ")));
    return entry(row, user.username, (event) => userMenu(event, user));
  }));
}

function drawRoles() {
  fill(byId("roles"), state.guild.roles.map((role) =>
    h("button.chip", {
      "data-key": `role:${role.id}`, title: "Edit the role", onclick: () => editRole(role), oncontextmenu: (event) => roleMenu(event, role),
    }, roleDot(role), role.name)));
}

function drawBot() {
  if (!state.guild) return;
  const { bot, presence } = state.guild;
  const isUp = state.bot.status === "online";
  const status = isUp ? presence.status : state.bot.status;
  const [activity] = (isUp && presence.activities) || [];
  const doing = activity && (activities[activity.type] ? `${activities[activity.type]} ${activity.name}` : activity.state);
  const menu = (event) => userMenu(event, bot);
  fill(byId("bot"), person(bot, { "aria-haspopup": "menu", onclick: menu, oncontextmenu: menu },
    h("small", { "data-status": status }, statuses[status]),
    [doing, absence(bot)].map((text) => text && h("small", null, text))));
}

byId("channels-title").after(iconButton("Create a channel", "plus", () => editChannel()));
byId("people-title").after(iconButton("Add a user", "plus", () => editPerson()));
byId("roles-title").after(iconButton("Create a role", "plus", () => editRole()));

on("guild", () => {
  byId("guild-name").textContent = state.guild.name;
  drawChannels();
  drawPeople();
  drawRoles();
  drawBot();
});

on("bot", drawBot);
on("disconnected", drawBot);

on("latest", (ids) => {
  const key = `seen:${state.userId}`;
  [latest, seen] = [ids, recall(key) ?? {}];
  // A mark beyond the newest message is of one that was deleted, or of an earlier run whose clock was ahead.
  for (const id of [state.channelId, ...Object.keys(seen).filter((marked) => isNewer(seen[marked], latest[marked]))]) seen[id] = latest[id];
  remember(key, seen);
  drawChannels();
});
