// The forms that shape the guild. They act as its owner, whoever the tab acts as.

import { post } from "./api.js";
import { cssColor } from "./dom.js";
import { choice, flag, openForm, optionsOf, several, text, ticks } from "./forms.js";
import { namesIn, permissionNames, setOf } from "./permissions.js";
import { channelTitle, channelTypes, emit, findChannel, findMember, findRole, isCategory, isForum, state } from "./state.js";

const required = { required: true };
const permissions = optionsOf(permissionNames);

const kinds = { text: "Text", voice: "Voice", forum: "Forum", announcement: "Announcements", stage: "Stage", category: "Category" };

/** Edits a channel, or with none creates one. */
export function editChannel(channel = {}) {
  const { id } = channel;
  const categories = state.guild.channels.filter(isCategory);
  if (channel.parent_id && !findChannel(channel.parent_id)) categories.push({ id: channel.parent_id, name: "A hidden category" });
  const types = Object.entries(kinds).map(([kind, label]) => ({ label, value: channelTypes[kind] }));
  openForm({
    title: id ? `Edit ${channelTitle(channel)}` : "Create a channel",
    fields: [
      text("name", "Name", channel.name, { ...required, max_length: 100 }),
      !id && choice("type", "Type", types, channelTypes.text, required),
      categories.length > 0 && !isCategory(channel) && choice("category", "Category", optionsOf(categories), channel.parent_id, { placeholder: "None" }),
      text("topic", "Topic", channel.topic, { max_length: 1024 }),
      (!id || isForum(channel)) && text("tags", "A forum's tags", channel.available_tags?.map(({ name }) => name).join(", "), { placeholder: "Bug, Idea" }),
      flag("nsfw", "Age-restricted", channel.nsfw),
    ],
    async save({ tags = "", category, ...values }) {
      const names = tags.split(",").map((name) => name.trim()).filter(Boolean);
      const saved = await post("channel", { ...values, id, tags: names, category: isCategory(values) ? null : category });
      if (!id && !isCategory(values)) emit("open", { channel: saved.id });
    },
    remove: id && (() => post("delete-channel", { id })),
  });
}

/** Edits what a channel allows and denies to a role or a member. */
export function editOverwrite(channel, id, name) {
  const overwrite = channel.permission_overwrites.find((candidate) => candidate.id === id);
  openForm({
    title: `${name} in ${channelTitle(channel)}`,
    fields: [several("deny", "Deny", permissions, namesIn(overwrite?.deny)), several("allow", "Allow", permissions, namesIn(overwrite?.allow))],
    save: ({ allow, deny }) => post("overwrite", { channel: channel.id, id, allow: setOf(allow), deny: setOf(deny) }),
  });
}

function parse(typed, pattern, radix, problem) {
  const [, digits] = pattern.exec(typed.trim()) ?? [];
  if (typed && !digits) throw new Error(problem);
  return parseInt(digits ?? "0", radix);
}

/** Edits a role, the bot's own and @everyone included, or with none creates one. */
export function editRole(role = { position: 1 }) {
  const isEveryone = role.id === state.guild.id;
  const botRole = findRole(state.guild.bot_role_id);
  const description = `A higher number ranks higher.${botRole && botRole.id !== role.id ? ` The bot's role is at ${botRole.position}.` : ""}`;
  openForm({
    title: role.id ? `Edit the role ${role.name}` : "Create a role",
    fields: [
      !isEveryone && text("name", "Name", role.name, { ...required, max_length: 100 }),
      !isEveryone && text("color", "Colour", role.color ? cssColor(role.color) : "", { placeholder: "#57d98a" }),
      !isEveryone && text("position", "Rank", String(role.position), { ...required, description }),
      !isEveryone && flag("mentionable", "Anyone may mention it", role.mentionable),
      ticks("permissions", "Permissions", permissions, namesIn(role.permissions)),
    ],
    save: ({ color = "", position = "", ...values }) => post("role", {
      ...role,
      ...values,
      color: parse(color, /^#?([\da-f]{6})$/i, 16, "Write the colour as #57d98a."),
      position: parse(position, /^(\d{1,6})$/, 10, "Write the rank as a whole number."),
      permissions: setOf(values.permissions),
    }),
    remove: role.id && !isEveryone && !role.managed && (() => post("delete-role", { id: role.id })),
  });
}

const languages = new Intl.DisplayNames("en", { type: "language" });

/** Edits someone to act as, or with none adds one to the guild. */
export function editPerson({ id, username, locale = "en-US" } = {}) {
  const member = id ? findMember(id) : { roles: [] };
  const roles = state.guild.roles.filter((role) => role.id !== state.guild.id && !role.managed);
  openForm({
    title: id ? `Edit ${username}` : "Add a user",
    fields: [
      !id && text("username", "Username", "", { ...required, min_length: 2, max_length: 32 }),
      member && text("nick", "Nickname", member.nick, { max_length: 32 }),
      choice("locale", "Language", state.guild.locales.map((value) => ({ value, label: `${languages.of(value)} · ${value}` })), locale, required),
      member && roles.length > 0 && ticks("roles", "Roles", optionsOf(roles), member.roles),
    ],
    save: (values) => post("person", { ...values, id }),
  });
}
