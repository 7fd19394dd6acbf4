// One message.

import { component, failureOf } from "./components.js";
import { h } from "./dom.js";
import { embed } from "./embed.js";
import { extras, systemNote } from "./extras.js";
import { iconButton } from "./icons.js";
import { markdown } from "./markdown.js";
import { attachments } from "./media.js";
import { deleteMessage, messageMenu, userMenu } from "./menus.js";
import { dots, failure, origin, privateNote, replyTo } from "./notes.js";
import { appTag, avatar, displayName, nameColor } from "./people.js";
import { pickReaction, reactions } from "./reactions.js";
import { findMember, state } from "./state.js";
import { formatTime, sameDay, stamp } from "./time.js";

const flags = { suppressEmbeds: 4, ephemeral: 64, loading: 128, componentsV2: 32768 };
const has = (message, flag) => (message.flags & flag) !== 0;

const commandInteraction = 2;
const groupingWindow = 7 * 60 * 1000;
const onlyEmoji = /^(?:\s*(?:\p{Extended_Pictographic}|\p{Regional_Indicator})[\u200d\ufe0f\p{Emoji_Modifier}]*){1,30}$/u;

/** Draws a message, under a date line if it is the day's first. */
export function messageRow(message, previous) {
  const newDay = !previous || !sameDay(previous.timestamp, message.timestamp);
  const isPrivate = has(message, flags.ephemeral);
  const above = lineAbove(message);
  const continues = !newDay && !above && !isPrivate && !has(previous, flags.ephemeral) &&
    previous.author.id === message.author.id && new Date(message.timestamp) - new Date(previous.timestamp) < groupingWindow;
  const openMenu = (event) => messageMenu(event, message, isPrivate);

  return h("div", null,
    newDay && h("p.day", null, formatTime(message.timestamp, "D")),
    h("article.message", {
      tabindex: "-1",
      "aria-label": `${displayName(message.author)}, ${stamp(message.timestamp)}`,
      "data-key": message.id,
      "data-continues": continues,
      "data-private": isPrivate,
      "data-mentioned": mentionsMe(message),
      // Links and selected text keep the browser's own menu.
      oncontextmenu: (event) => event.target.closest("a") || String(getSelection()) || openMenu(event),
    },
    above,
    !continues && header(message),
    h("div.message-body", null,
      has(message, flags.loading) ? h("p.waiting", null, dots(), `${displayName(message.author)} is thinking…`) : systemNote(message) || body(message),
      message.forwarded && h("blockquote.forwarded.stack", null, h("small", null, "Forwarded"), body(message.forwarded)),
      extras(message),
      failureOf(message) && failure(failureOf(message)),
      reactions(message),
      isPrivate && privateNote(() => deleteMessage(message))),
    h("div.message-tools", null,
      !isPrivate && tool(message, "Add reaction", "smile", (event) => pickReaction(event.currentTarget, message)),
      tool(message, "More", "more", openMenu))));
}

const tool = (message, label, iconName, onclick) => iconButton(label, iconName, onclick, { "data-key": `${message.id}:${label}` });

function lineAbove({ origin: cause, referenced_message: repliedTo }) {
  if (cause?.type === commandInteraction) return origin(cause.user, cause.name);
  return repliedTo && replyTo(repliedTo);
}

function header({ id, author, timestamp }) {
  const open = (event) => userMenu(event, author);
  const name = h("button.name", { "--color": nameColor(author.id), "aria-haspopup": "menu", "data-key": `${id}:author`, onclick: open, oncontextmenu: open },
    avatar(author), displayName(author));
  return h("header", null, name, appTag(author), h("small", null, h("time", { datetime: timestamp, title: formatTime(timestamp, "F") }, stamp(timestamp))));
}

function body(message) {
  const components = (message.components ?? []).map((data) => component(data, message));
  if (has(message, flags.componentsV2)) return h("div.layout.stack", null, components);
  const text = markdown(message.content);
  if (text && onlyEmoji.test(message.content)) text.toggleAttribute("data-jumbo");
  if (text && message.edited_timestamp) text.append(h("small.edited", { title: formatTime(message.edited_timestamp, "F") }, "(edited)"));
  const embeds = has(message, flags.suppressEmbeds) ? [] : message.embeds ?? [];
  return [text, attachments(message), embeds.map((data) => embed(data, message)), components];
}

const mentionsMe = (message) =>
  Boolean(message.mention_everyone ||
    message.mentions?.some((user) => user.id === state.userId) ||
    message.mention_roles?.some((id) => findMember(state.userId)?.roles.includes(id)));
