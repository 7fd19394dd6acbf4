// The bar under the toolbar: what there is to know and do in the open channel, or for a user who is out of the guild.

import { attempt } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { actingUser, channelTypes, findMember, isDirect, isForum, isThread, isVoice, on, openChannel, state } from "./state.js";
import { channelMention } from "./tags.js";
import { startThread } from "./writing.js";

const line = (text, label, onclick) =>
  h("p", null, h("span", null, text), h("button.button.primary", { "data-key": "place", onclick }, label));

function absent({ id, username, banned, ban_reason: reason }) {
  const what = banned ? `was banned from ${state.guild.name}${reason ? ` (${reason})` : ""}` : `is not in ${state.guild.name}`;
  return line(`${username} ${what}, and sees only their direct messages.`, banned ? "Lift the ban and rejoin" : "Join the server", () => attempt("join", { id }));
}

function voice(channel) {
  const leave = state.guild.voice?.some((held) => held.user_id === state.userId && held.channel_id === channel.id);
  return line(leave ? "You are connected. There is no sound." : "You are not connected.", leave ? "Leave voice" : "Join voice", () => attempt("voice", { leave }));
}

function thread({ type, parent_id: parent, archived, locked }) {
  const kind = [archived && "closed", locked && "locked", type === channelTypes.privateThread && "private"].filter(Boolean).join(", ");
  return line([`A ${kind} thread in `, channelMention(parent)], archived ? "Reopen" : "Close thread", () => attempt("archive", { archived: !archived }));
}

on("guild", () => {
  const [user, channel] = [actingUser(), openChannel()];
  fill(byId("place"),
    !findMember(user.id) && absent(user),
    isDirect(channel) && user.blocks_dms && line("The bot cannot write here.", "Open DMs", () => attempt("dms", { id: user.id, allow: true })),
    isVoice(channel) && voice(channel),
    isThread(channel) && thread(channel),
    isForum(channel) && line("A forum holds only posts.", "New post", () => startThread(channel)));
});
