// The slash commands that the acting user may run, with each subcommand as a command of its own.

import { listed } from "./dom.js";
import { displayName } from "./people.js";
import { may, namesIn } from "./permissions.js";
import { actingUser, findPerson, state } from "./state.js";

export const optionTypes = {
  subcommand: 1, group: 2, string: 3, integer: 4, boolean: 5, user: 6, channel: 7, role: 8, mentionable: 9, number: 10, attachment: 11,
};

const fallbackLocales = { "en-US": "en-GB", "en-GB": "en-US", "es-419": "es-ES" };

/** The name or description of a command, option or choice in the acting user's language. */
export function localised(thing, field = "name") {
  const { locale } = actingUser();
  const translations = thing[`${field}_localizations`];
  return translations?.[locale] ?? translations?.[fallbackLocales[locale]] ?? thing[field];
}

// The bot knows a thing by its name, and the user by its label.
const labelled = (thing) => ({ ...thing, label: localised(thing), description: localised(thing, "description") });

function leaves(command) {
  const options = (command.options ?? []).map(labelled);
  if (!(options[0]?.type <= optionTypes.group)) return { ...command, options };
  return options.flatMap((child) => leaves({ ...child, name: `${command.name} ${child.name}`, label: `${command.label} ${child.label}` }));
}

const isSlash = (command) => command.type === 1;

/** Lists {name, label, description, options}, where name and label are the whole path: "roles create". */
export const slashCommands = () =>
  state.guild.commands.filter(isSlash).map(labelled).flatMap(leaves).sort((a, b) => a.label.localeCompare(b.label));

/** What the acting user calls the command that the bot knows by this name. */
export function localName(name) {
  const all = [...state.guild.commands, ...(state.guild.withheld ?? [])].map(labelled);
  return all.flatMap(leaves).find((command) => command.name === name)?.label ?? name;
}

export const findOption = (command, typed) =>
  command.options.find(({ name, label }) => [name, label].includes(typed.toLowerCase()));

/** Reads a typed or pasted line such as "/roles create title:Colours style:menu" into a command, the rest, and [name, text] pairs. */
export function parseLine(line) {
  const text = line.trimStart().slice(1);
  const begins = (path) => `${text} `.toLowerCase().replace(/\s/g, " ").startsWith(`${path} `);
  for (const command of slashCommands()) {
    const path = [command.label, command.name].find(begins);
    if (!path) continue;
    const rest = text.slice(path.length);
    return { command, rest, values: command.options.length ? parseOptions(command, rest) : [] };
  }
  return null;
}

// A value may itself hold "name:", so each option is named once only: where it first appears,
// or if the line spaces its names one way throughout, where it first appears that way.
export function parseOptions(command, text) {
  const marks = [...text.matchAll(/(?<=\s)([^\s:]+):(?=(\s?))/g)]
    .map(({ 0: mark, 1: typed, 2: space, index }) => ({ option: findOption(command, typed), from: index, to: index + mark.length, spaced: space !== "" }))
    .filter(({ option }) => option);
  const naming = (option) => {
    const own = marks.filter((mark) => mark.option === option);
    return own.find(({ spaced }) => spaced === marks[0].spaced) ?? own[0];
  };
  let cuts = marks.filter((mark) => mark === naming(mark.option));
  // Text before any name goes to a required option that is not named, or else to the first.
  if (text.slice(0, cuts[0]?.from).trim()) {
    const option = command.options.find((candidate) => candidate.required && !naming(candidate)) ?? command.options[0];
    cuts = [{ option, to: 0 }, ...cuts.filter((cut) => cut.option !== option)];
  }
  return cuts.map(({ option, to }, index) => [option.name, text.slice(to, cuts[index + 1]?.from).trim()]);
}

/** If a line names a command that the acting user is not offered, or with partly begins to, says why not and who is. */
export function whyWithheld(line, { partly } = {}) {
  const [word] = line.slice(1).toLowerCase().split(/\s/);
  const isNamed = (name) => name === word || (partly && word && name.startsWith(word));
  const command = state.guild.withheld?.filter(isSlash).map(labelled).find(({ name, label }) => [name, label].some(isNamed));
  if (!command) return "";
  const lacking = namesIn(command.default_member_permissions).filter((name) => !may(name));
  const others = (command.offered_to ?? []).map((id) => displayName(findPerson(id)));
  return [
    `${displayName(actingUser())} may not run /${command.label}: ${command.reason}.`,
    lacking.length > 0 && `It takes ${listed(lacking)}.`,
    others.length > 0 ? `${listed(others)} may.` : "Nobody may run it here.",
  ].filter(Boolean).join(" ");
}
