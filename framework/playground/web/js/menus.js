// Context menus of messages and users.

import { post } from "./api.js";
import { h, handleKey } from "./dom.js";
import { runCommand } from "./outbox.js";
import { openPopup } from "./popup.js";
import { pickReaction } from "./reactions.js";
import { state } from "./state.js";
import { toast, toastError } from "./toast.js";

const userCommand = 2;
const messageCommand = 3;

export const deleteMessage = (message) => post("delete", { message: message.id }).catch(toastError);

export function messageMenu(event, message, isPrivate) {
  const anchor = event.currentTarget;
  const mayDelete = !isPrivate && (message.author.id === state.userId || (BigInt(state.guild.permissions) & 8192n) !== 0n);
  openMenu(event, "Message", (item) => [
    !isPrivate && item("Add Reaction", () => pickReaction(anchor, message)),
    message.content && item("Copy Text", () => copy(message.content)),
    item("Copy Message ID", () => copy(message.id)),
    !isPrivate && apps(item, messageCommand, message.id),
    mayDelete && item("Delete Message", () => deleteMessage(message), true),
    isPrivate && item("Dismiss Message", () => deleteMessage(message)),
  ]);
}

export function userMenu(event, user) {
  openMenu(event, "User", (item) => [item("Copy User ID", () => copy(user.id)), apps(item, userCommand, user.id)]);
}

const copy = (text) => navigator.clipboard.writeText(text).then(() => toast("Copied."), toastError);

function apps(item, type, target) {
  const commands = state.guild.commands.filter((command) => command.type === type);
  return commands.length > 0 && h("div", { role: "group", "aria-label": "Apps" },
    h("small", { "aria-hidden": "true" }, "Apps"),
    commands.map(({ name }) => item(name, () => runCommand({ type, name, target }))));
}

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
