// What Discord writes between angle brackets: mentions, timestamps and custom emoji.

import { h } from "./dom.js";
import { displayName, roleColor } from "./people.js";
import { channelTitle, emit, findChannel, findMember, findRole } from "./state.js";
import { formatTime } from "./time.js";

export const mention = (text, color) => h("span.mention", { "--color": color }, text);

export function userMention(id) {
  const member = findMember(id);
  return mention(`@${member ? displayName(member.user) : "unknown-user"}`);
}

export function roleMention(id) {
  const role = findRole(id);
  return mention(`@${role?.name.replace(/^@/, "") ?? "unknown-role"}`, roleColor(role));
}

/** Names a channel, or a message in it, and goes there when clicked. */
export function channelMention(id, message) {
  const channel = findChannel(id);
  if (!channel) return mention("#unknown");
  return h("button.mention", { onclick: () => emit("open", { channel: id, message }) }, channelTitle(channel), message && " › message");
}

export function timestamp(date, style) {
  const attributes = { datetime: date.toISOString(), title: formatTime(date, "F"), "data-style": style };
  return h("time", attributes, formatTime(date, style));
}

/** A custom emoji's picture is on Discord's servers, so its name stands in for it. */
export const emoji = (value) =>
  value && (value.id ? h("span.custom-emoji", null, `:${value.name ?? "emoji"}:`) : h("span.emoji", null, value.name));
