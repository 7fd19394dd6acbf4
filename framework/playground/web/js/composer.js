// The box in which messages and commands are written.

import { post } from "./api.js";
import { CommandForm } from "./command-form.js";
import { parseLine, slashCommands } from "./commands.js";
import { byId, fill, h, handleKey } from "./dom.js";
import { encodeMentions } from "./entities.js";
import { icon } from "./icons.js";
import { matching } from "./listbox.js";
import { avatar, displayName } from "./people.js";
import { comboboxAttributes, completeMention, hidePicker, pickerKey, showPicker } from "./picker.js";
import { channelTitle, emit, findMember, on, openChannel, state } from "./state.js";
import { toastError } from "./toast.js";

/** The command being written, if any. */
let form;

const box = h("textarea", {
  ...comboboxAttributes,
  id: "message-box",
  rows: 1,
  oninput: suggest,
  onkeydown,
});

function onkeydown(event) {
  const namesCommand = slashCommands().some(({ name }) => box.value === `/${name}`);
  if (!(event.key === "Enter" && namesCommand) && pickerKey(event)) return;
  handleKey(event, {
    Enter: !event.shiftKey && send,
    ArrowUp: box.value === "" && (() => emit("focus-messages")),
  });
}

fill(byId("composer"),
  h("button.icon-button", { "aria-label": "Commands", title: "Commands", onclick: () => showBox("/") }, icon("slash")),
  box,
  h("button.icon-button", { "aria-label": "Send", title: "Send", onclick: () => (form ? form.submit() : send()) }, icon("send")));

const focus = () => (form ?? box).focus();

function show(next) {
  hidePicker();
  form?.node.remove();
  form = next;
  box.hidden = Boolean(form);
  byId("hint").hidden = !form;
  if (form) box.after(form.node);
  focus();
}

function showBox(text) {
  box.value = text;
  show(null);
  suggest();
}

const showCommand = ({ command, values = [] }) => show(new CommandForm(command, values, showBox));

/** Runs a line such as "/spoiler text:Boo", or leaves it in the composer if it lacks something. */
export function runLine(line) {
  const parsed = parseLine(line);
  showCommand(parsed);
  const given = new Map(parsed.values);
  if (parsed.command.options.every(({ name, required }) => !required || given.has(name))) form.submit();
}

function suggest() {
  if (!box.value.startsWith("/")) return completeMention(box);
  // A space after a command's whole name, typed or pasted, opens its options.
  const parsed = parseLine(box.value);
  if (parsed && box.value.length > parsed.command.name.length + 1) return showCommand(parsed);
  const items = slashCommands().map((command) => ({
    label: `/${command.name}`,
    detail: command.description,
    note: command.options.filter((option) => option.required).map((option) => option.name).join(" · "),
    lead: () => avatar(state.guild.bot),
    command,
  }));
  const empty = `No command that ${displayName(findMember(state.userId).user)} may use matches.`;
  return showPicker(box, { title: "Commands", items: matching(items, box.value.slice(1)), empty, pick: showCommand });
}

async function send() {
  const text = box.value.trim();
  if (!text) return;
  if (text.startsWith("/") && parseLine(text)) return runLine(text);
  showBox("");
  emit("sent");
  try {
    await post("message", { content: encodeMentions(text) });
  } catch (error) {
    box.value ||= text;
    toastError(error);
  }
}

on("focus-composer", focus);

on("view", () => {
  byId("dock").inert = false;
  if (form) showBox("");
  // On a touch screen, focus would raise the keyboard.
  if (!matchMedia("(pointer: coarse)").matches) focus();
});

on("guild", () => {
  box.placeholder = `Message ${channelTitle(openChannel())}`;
  box.ariaLabel = `${box.placeholder}, or type / for commands`;
});

// As in Discord, typing anywhere goes to the composer.
addEventListener("keydown", (event) => {
  const printable = event.key?.length === 1 && event.key !== " " && !event.ctrlKey && !event.metaKey;
  if (printable && !event.target.closest("input, textarea, dialog, .popup")) focus();
});
