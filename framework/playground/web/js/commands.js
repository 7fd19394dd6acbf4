// The slash commands that the acting user may run, with each subcommand as a command of its own.

import { state } from "./state.js";

export const optionTypes = {
  subcommand: 1, group: 2, string: 3, integer: 4, boolean: 5, user: 6, channel: 7, role: 8, mentionable: 9, number: 10, attachment: 11,
};

/** Lists {name, description, options}, where name is the whole path: "roles create". */
export const slashCommands = () =>
  state.guild.commands
    .filter((command) => command.type === 1)
    .flatMap((command) => leaves(command.name, command))
    .sort((a, b) => a.name.localeCompare(b.name));

function leaves(name, { description, options }) {
  if (!(options?.[0]?.type <= optionTypes.group)) return { name, description, options: options ?? [] };
  return options.flatMap((child) => leaves(`${name} ${child.name}`, child));
}

/**
 * Reads a typed or pasted line such as "/roles create title:Colours style:menu" into a command and
 * [name, text] pairs. Text that names no option goes to the first.
 */
export function parseLine(line) {
  const text = line.trim().slice(1);
  const command = slashCommands().find(({ name }) => `${text} `.toLowerCase().replace(/\s/g, " ").startsWith(`${name} `));
  if (!command) return null;
  const rest = text.slice(command.name.length);
  if (!command.options.length) return { command, values: [] };
  const names = command.options.map((option) => option.name).join("|");
  const [unnamed, ...named] = rest.split(new RegExp(`\\s(${names}):`, "i")).map((part) => part.trim());
  const values = new Map(unnamed ? [[command.options[0].name, unnamed]] : []);
  for (let index = 0; index < named.length; index += 2) values.set(named[index].toLowerCase(), named[index + 1]);
  return { command, values: [...values] };
}
