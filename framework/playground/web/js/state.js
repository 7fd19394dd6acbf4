// What the page knows, and who wants to hear when a part of it changes.

export const state = {
  /** The guild, its channels, roles, members and commands, as the acting user sees them. */
  guild: null,
  /** The bot's status and how far its clock has been moved. */
  bot: { status: "starting", skipped_hours: 0 },
  userId: "",
  channelId: "",
};

const topics = new EventTarget();

export const on = (topic, listener) => topics.addEventListener(topic, (event) => listener(event.detail));
export const emit = (topic, detail) => topics.dispatchEvent(new CustomEvent(topic, { detail }));

export const findMember = (id) => state.guild.members.find((member) => member.user.id === id);
export const findRole = (id) => state.guild.roles.find((role) => role.id === id);
export const findChannel = (id) => state.guild.channels.find((channel) => channel.id === id);

export const isDirect = (channel) => channel.type === 1;
export const openChannel = () => findChannel(state.channelId);
export const channelTitle = (channel) => (isDirect(channel) ? "@" : "#") + channel.name;
export const channelIcon = (channel) => (isDirect(channel) ? "at" : "hash");
