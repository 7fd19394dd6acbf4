// Context menus of messages, users, channels and roles.

import { attempt } from "./api.js";
import { localised } from "./commands.js";
import { h, handleKey } from "./dom.js";
import { runCommand } from "./outbox.js";
import { displayName } from "./people.js";
import { may } from "./permissions.js";
import { openPopup } from "./popup.js";
import { pickReaction } from "./reactions.js";
import { editChannel, editOverwrite, editPerson, editRole } from "./shape.js";
import { childrenOf, emit, findChannel, findMember, findPerson, findRole, isCategory, isText, isThread, openChannel, state } from "./state.js";
import { toast, toastError } from "./toast.js";
import { editMessage, startThread } from "./writing.js";

const userCommand = 2;
const messageCommand = 3;

export const deleteMessage = (message) => attempt("delete", { message: message.id });

export function messageMenu(event, message, isPrivate) {
  const anchor = event.currentTarget;
  const isOwn = message.author.id === state.userId;
  const mayThread = isText(openChannel()) && may("Create Public Threads") && !findChannel(message.id);
  openMenu(event, "Message", (item) => [
    !isPrivate && [
      item("Add Reaction", () => pickReaction(anchor, message)),
      item("Reply", () => emit("reply", message)),
      isOwn && item("Edit Message", () => editMessage(message)),
      mayThread && item("Create Thread", () => startThread(openChannel(), message)),
      may("Pin Messages") && item(message.pinned ? "Unpin Message" : "Pin Message", () => attempt("pin", { message: message.id, remove: message.pinned })),
    ],
    message.content && item("Copy Text", () => copy(message.content)),
    item("Copy Message ID", () => copy(message.id)),
    !isPrivate && apps(item, messageCommand, message.id),
    !isPrivate && (isOwn || may("Manage Messages")) && item("Delete Message", () => deleteMessage(message), true),
    isPrivate && item("Dismiss Message", () => deleteMessage(message)),
  ]);
}

export function userMenu(event, { id }) {
  const person = findPerson(id);
  const isBot = id === state.guild.bot.id;
  const botRole = isBot && findRole(state.guild.bot_role_id);
  const connected = state.guild.voice?.find((voice) => voice.user_id === id);
  openMenu(event, "User", (item) => [
    item("Copy User ID", () => copy(id)),
    apps(item, userCommand, id),
    person && item("Edit Roles and Language", () => editPerson(person)),
    person && item(person.blocks_dms ? "Open DMs" : "Close DMs", () => attempt("dms", { id, allow: person.blocks_dms })),
    connected && item("Leave Voice", () => attempt("voice", { user: id, channel: connected.channel_id, leave: true })),
    botRole && item("Edit Permissions", () => editRole(botRole)),
    (person || isBot) && id !== state.guild.owner_id && (findMember(id)
      ? item("Leave Server", () => attempt("leave", { id }), true)
      : item(person?.banned ? "Lift Ban and Rejoin" : "Join Server", () => attempt("join", { id }))),
  ]);
}

export function channelMenu(event, channel) {
  const holders = [...state.guild.roles.toReversed(), ...state.guild.members.map(({ user }) => ({ id: user.id, name: `${displayName(user)} (user)` }))];
  openMenu(event, "Channel", (item) => [
    item("Copy Channel ID", () => copy(channel.id)),
    isText(channel) && item("Create Thread", () => startThread(channel)),
    isThread(channel)
      ? item("Delete Thread", () => attempt("delete-channel", { id: channel.id }), true)
      : item("Edit Channel", () => editChannel(channel)),
    group("Closed threads", childrenOf(channel.id).filter(({ archived }) => archived).map(({ id, name }) => item(name, () => emit("open", { channel: id })))),
    !isThread(channel) && !isCategory(channel) &&
      group("Permissions here for", holders.map(({ id, name }) => item(name, () => editOverwrite(channel, id, name)))),
  ]);
}

export const roleMenu = (event, role) =>
  openMenu(event, "Role", (item) => [item("Copy Role ID", () => copy(role.id)), item("Edit Role", () => editRole(role))]);

const copy = (text) => navigator.clipboard.writeText(text).then(() => toast("Copied."), toastError);

const group = (label, items) =>
  items.length > 0 && h("div", { role: "group", "aria-label": label }, h("small", { "aria-hidden": "true" }, label), items);

const apps = (item, type, target) =>
  group("Apps", state.guild.commands
    .filter((command) => command.type === type)
    .map((command) => item(localised(command), () => runCommand({ type, name: command.name, target }))));

function openMenu(event, label, build) {
  event.preventDefault();
  event.stopPropagation();
  const item = (text, action, danger) =>
    h("button", {
      role: "menuitem",
      tabindex: "-1",
      "data-danger": danger,
      onpointermove: ({ currentTarget }) => currentTarget.focus(),
      onclick: () => {
        close();
        action();
      },
    }, text);
  const step = (by) => items.at((items.indexOf(document.activeElement) + by) % items.length).focus();
  const onkeydown = (key) => handleKey(key, { ArrowDown: () => step(1), ArrowUp: () => step(-1) });
  const menu = h("div.menu", { role: "menu", "aria-label": label, onkeydown }, build(item));
  const items = [...menu.querySelectorAll("button")];
  const at = event.button === 2 ? { x: event.clientX, y: event.clientY } : null;
  const close = openPopup(event.currentTarget, menu, { at });
  items[0].focus();
}
