// The top of a channel, which suggests things to try from the commands that are registered.

import { localName, slashCommands } from "./commands.js";
import { runLine } from "./composer.js";
import { byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { channelIcon, channelTitle, childrenOf, emit, isDirect, isForum, on, openChannel, state } from "./state.js";

const maxSuggestions = 6;

const interests = "🎲 @Gaming 🎨 @Art 🎸 @Music";
const panel = (title, style) => ({ title, roles: interests, style });

// Filled-in examples for the ready-made plugins. One shows only if its command takes these options.
const examples = [
  ["spoiler", "Hide a secret, restart the bot, then reveal it", { text: "The butler did it." }],
  ["roles create", "A role panel with buttons, which never expire", panel("Pick your interests", "buttons")],
  ["roles create", "The same panel as a menu", panel("Choose from the menu", "menu")],
  ["roles create", "The same panel with reactions", panel("React for a role", "reactions")],
  ["auditlog set", "Log role changes across three channels", { channels: "#log-1 #log-2 #log-3" }],
];

function suggestions() {
  const commands = slashCommands();
  const takes = (command, values) => Object.keys(values).every((name) => command.options.some((option) => option.name === name));
  const ready = examples
    .filter(([name, , values]) => commands.some((command) => command.name === name && takes(command, values)))
    .map(([name, about, values]) => ({
      name,
      about,
      title: `/${localName(name)}${values.style ? ` style:${values.style}` : ""}`,
      line: [`/${name}`, ...Object.entries(values).map((pair) => pair.join(":"))].join(" "),
    }));
  const family = (name) => name.split(" ")[0];
  const others = commands
    .filter((command) => !ready.some(({ name }) => family(name) === family(command.name)))
    .map(({ name, label, description }) => ({ about: description, title: `/${label}`, line: `/${name}` }));
  return [...ready, ...others].slice(0, maxSuggestions);
}

function guidance(count) {
  if (count) return h("p", null, "This is a Discord on your own machine, with the real bot in it. Type / or try one of these.");
  if (state.bot.connect) {
    return [h("p", null, "Start a bot with these settings, and its commands appear here."), h("pre", null, state.bot.connect)];
  }
  return h("p", null, state.bot.status === "starting" ? "The bot is starting…" : "The bot has no slash command that this user may run.");
}

const card = (title, about, attributes) => h("button.suggestion", attributes, h("strong", null, title), h("small", null, about));

const postCards = (forum) =>
  childrenOf(forum.id).toReversed().map(({ id, name, archived, applied_tags: applied }) => {
    const tags = (forum.available_tags ?? []).filter((tag) => applied?.includes(tag.id)).map((tag) => tag.name);
    return card(name, [...tags, archived && "Closed"].filter(Boolean).join(" · "), { "data-key": `post:${id}`, onclick: () => emit("open", { channel: id }) });
  });

function draw() {
  const channel = openChannel();
  const cards = isForum(channel)
    ? postCards(channel)
    : suggestions().map(({ title, about, line }) => card(title, about, { title: line, "data-key": line, onclick: () => runLine(line) }));
  fill(byId("welcome"),
    icon(channelIcon(channel)),
    h("h2", null, isDirect(channel) ? `Messages with ${channel.name}` : `Welcome to ${channelTitle(channel)}!`),
    channel.topic && h("p", null, channel.topic),
    !isForum(channel) && guidance(cards.length),
    h("div.suggestions", null, cards));
}

on("guild", draw);
on("bot", draw);
