// The small lines that Discord puts around a message.

import { localName } from "./commands.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { inlineMarkdown } from "./markdown.js";
import { avatar, displayName, nameColor } from "./people.js";
import { state } from "./state.js";
import { mention } from "./tags.js";

export const dots = () => h("span.dots", { "aria-hidden": "true" }, h("i"), h("i"), h("i"));

export const failure = (text) => h("p.failure", { role: "alert" }, icon("alert"), text);

const lineAbove = (user, ...rest) =>
  h("p.origin", null, avatar(user), h("span.name", { "--color": nameColor(user.id) }, displayName(user)), rest);

/** A command's name as users see it: all but context menus get a slash. */
export const commandLabel = (name, shown = name) =>
  (state.guild.commands.some((command) => command.type !== 1 && command.name === name) ? shown : `/${shown}`);

export const origin = (user, command) => lineAbove(user, " used ", mention(commandLabel(command, localName(command))));

const preview = ({ content, embeds, components }) =>
  (content || embeds[0]?.title || components[0]?.content || components[0]?.components?.[0].content || "*Message*").split("\n")[0].replace(/^#+ /, "");

export const replyTo = (message) =>
  lineAbove(message.author, h("span", null, inlineMarkdown(preview(message))));

export const privateNote = (dismiss) =>
  h("small.private-note", null, icon("eye"), "Only you can see this • ", h("button", { onclick: dismiss }, "Dismiss message"));
