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

export const findPerson = (id) => state.guild.people.find((person) => person.id === id);
export const actingUser = () => findPerson(state.userId);

export const channelTypes = { text: 0, direct: 1, voice: 2, category: 4, announcement: 5, privateThread: 12, stage: 13, forum: 15, media: 16 };

export const isDirect = ({ type }) => type === channelTypes.direct;
export const isCategory = ({ type }) => type === channelTypes.category;
export const isText = ({ type }) => type === channelTypes.text || type === channelTypes.announcement;
export const isVoice = ({ type }) => type === channelTypes.voice || type === channelTypes.stage;
export const isForum = ({ type }) => type === channelTypes.forum || type === channelTypes.media;
export const isThread = ({ type }) => type >= 10 && type <= channelTypes.privateThread;

export const openChannel = () => findChannel(state.channelId);
export const childrenOf = (id) => state.guild.channels.filter((channel) => channel.parent_id === id);
export const channelTitle = (channel) => (isDirect(channel) ? "@" : "#") + channel.name;

const channelIcons = [[isDirect, "at"], [isCategory, "chevron"], [isVoice, "speaker"], [isForum, "forum"], [isThread, "thread"]];
export const channelIcon = (channel) => channelIcons.find(([is]) => is(channel))?.[1] ?? "hash";
