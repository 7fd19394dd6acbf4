// Discord's permissions. A set of them is a decimal string, as the bits outgrow a number.

import { state } from "./state.js";

// In the order of their bits.
const names = `Create Invite, Kick Members, Ban Members, Administrator, Manage Channels, Manage Server, Add Reactions, View Audit Log,
  Priority Speaker, Video, View Channel, Send Messages, Send TTS Messages, Manage Messages, Embed Links, Attach Files,
  Read Message History, Mention Everyone, Use External Emoji, View Server Insights, Connect, Speak, Mute Members, Deafen Members,
  Move Members, Use Voice Activity, Change Nickname, Manage Nicknames, Manage Roles, Manage Webhooks, Manage Expressions, Use Application Commands,
  Request to Speak, Manage Events, Manage Threads, Create Public Threads, Create Private Threads, Use External Stickers, Send Messages in Threads, Use Activities,
  Timeout Members, View Monetization Analytics, Use Soundboard, Create Expressions, Create Events, Use External Sounds, Send Voice Messages, ,
  Set Voice Channel Status, Create Polls, Use External Apps, Pin Messages, Bypass Slowmode`.split(/,\s+/);

const bit = (name) => 1n << BigInt(names.indexOf(name));

export const permissionNames = names.filter(Boolean).sort();
export const namesIn = (set) => permissionNames.filter((name) => BigInt(set ?? 0) & bit(name));
export const setOf = (chosen) => String(chosen.reduce((set, name) => set | bit(name), 0n));

/** Whether the acting user has a permission in the open channel. */
export const may = (name) => namesIn(state.guild.permissions).includes(name);
