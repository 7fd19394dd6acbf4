// The guild's users, roles and channels as list items, for pickers and selects.

import { icon } from "./icons.js";
import { avatar, displayName, roleDot } from "./people.js";
import { channelIcon, isDirect, state } from "./state.js";

export const userItems = () =>
  state.guild.members.map(({ user }) => ({
    value: user.id,
    label: displayName(user),
    note: displayName(user) !== user.username && user.username,
    sigil: "@",
    markup: `<@${user.id}>`,
    lead: () => avatar(user),
  }));

export const roleItems = () =>
  state.guild.roles
    .filter((role) => role.id !== state.guild.id)
    .sort((a, b) => b.position - a.position)
    .map((role) => ({ value: role.id, label: role.name, sigil: "@", markup: `<@&${role.id}>`, lead: () => roleDot(role) }));

export const mentionableItems = () => [...userItems(), ...roleItems()];

export const channelItems = (types) =>
  state.guild.channels
    .filter((channel) => !isDirect(channel) && (!types?.length || types.includes(channel.type)))
    .map((channel) => ({ value: channel.id, label: channel.name, sigil: "#", markup: `<#${channel.id}>`, lead: () => icon(channelIcon(channel)) }));

/** Turns each @name and #channel that the guild knows into Discord's markup. Code is left alone. */
export function encodeMentions(text) {
  const known = [...mentionableItems(), ...channelItems()].sort((a, b) => b.label.length - a.label.length);
  const names = known.map((item) => `(${(item.sigil + item.label).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")})`);
  const pattern = new RegExp(`\`+[^\`]+\`+|https?://\\S+|(?<![\\p{L}\\p{N}<\\\\])(?:${names.join("|")})(?![\\p{L}\\p{N}_-])`, "giu");
  return text.replace(pattern, (whole, ...groups) => known.find((_, index) => groups[index])?.markup ?? whole);
}
