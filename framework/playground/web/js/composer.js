// The box in which messages and commands are written. Each user has a draft of their own in each channel.

import { encodeFile, post } from "./api.js";
import { CommandForm } from "./command-form.js";
import { parseLine, slashCommands, whyWithheld } from "./commands.js";
import { byId, fill, h, handleKey } from "./dom.js";
import { attach, attachControls, enclose, enclosures } from "./enclosures.js";
import { encodeMentions } from "./entities.js";
import { iconButton } from "./icons.js";
import { matching } from "./listbox.js";
import { recall, remember } from "./memory.js";
import { runCommand } from "./outbox.js";
import { avatar, displayName } from "./people.js";
import { comboboxAttributes, completeMention, hidePicker, pickerKey, showPicker } from "./picker.js";
import { actingUser, channelTitle, emit, isForum, on, openChannel, state } from "./state.js";
import { toastError } from "./toast.js";

/** The commands being written. The last covers the others and the box, which come back when it is sent or dropped. */
let forms = [];
let draftKey;

const box = h("textarea", {
  ...comboboxAttributes,
  id: "message-box",
  rows: 1,
  oninput: suggest,
  onpaste: ({ clipboardData: { files } }) => files.length > 0 && attach(files),
  onkeydown,
});

function onkeydown(event) {
  const namesCommand = box.value.startsWith("/") && (parseLine(box.value) || whyWithheld(box.value));
  if (!(event.key === "Enter" && namesCommand) && pickerKey(event)) return;
  handleKey(event, {
    Enter: !event.shiftKey && send,
    Escape: () => enclose({ replyTo: null }),
    ArrowUp: box.value === "" && (() => emit("focus-messages")),
  });
}

fill(byId("composer"),
  attachControls,
  iconButton("Commands", "slash", browseCommands),
  box,
  iconButton("Send", "send", () => (forms.length ? forms.at(-1).submit() : send())));

const focus = () => (forms.at(-1) ?? box).focus();
const isEmpty = () => !forms.length && !box.value;

function show(next) {
  hidePicker();
  forms.at(-1)?.node.remove();
  forms = next;
  box.hidden = forms.length > 0;
  byId("hint").hidden = !box.hidden;
  if (box.hidden) box.after(forms.at(-1).node);
}

function open(form) {
  show([...forms.filter((other) => other !== form), form]);
  focus();
}

function close(text) {
  show(forms.slice(0, -1));
  focus();
  if (!text || !isEmpty()) return;
  box.value = text;
  suggest();
}

function newForm({ command, values = [] }) {
  const key = draftKey;
  const rewrite = () => open(form);
  const run = async (request) => {
    if (!(await runCommand(request, rewrite)) && key === draftKey && isEmpty()) rewrite();
  };
  const form = new CommandForm(command, values, { close, run });
  return form;
}

/** Runs a line such as "/spoiler text:Boo", or leaves it in the composer if it lacks something. */
export function runLine(line) {
  const parsed = parseLine(line);
  open(newForm(parsed));
  const given = new Map(parsed.values);
  if (parsed.command.options.every(({ name, required }) => !required || given.has(name))) forms.at(-1).submit();
}

function offerCommands(input, line, pick) {
  const items = slashCommands().map((command) => ({
    label: `/${command.label}`,
    detail: command.description,
    note: command.options.filter((option) => option.required).map((option) => option.label).join(" · "),
    lead: () => avatar(state.guild.bot),
    command,
  }));
  const empty = whyWithheld(line, { partly: true }) || `No command that ${displayName(actingUser())} may use matches.`;
  showPicker(input, { title: "Commands", items: matching(items, line.slice(1)), empty, pick });
}

function browseCommands() {
  if (isEmpty()) box.value = "/";
  focus();
  if (!box.hidden && /^\/\S*$/.test(box.value)) suggest();
  else offerCommands(document.activeElement, "/", (item) => open(newForm(item)));
}

function suggest() {
  if (!box.value.startsWith("/")) return completeMention(box);
  const begin = (parsed) => {
    box.value = "";
    open(newForm(parsed));
  };
  // A space after a command's whole name, typed or pasted, opens its options.
  const parsed = parseLine(box.value);
  return parsed?.rest ? begin(parsed) : offerCommands(box, box.value, begin);
}

function send() {
  const text = box.value.trim();
  if (!text.startsWith("/")) return sendMessage(text);
  if (parseLine(text)) {
    box.value = "";
    return runLine(text);
  }
  const refusal = whyWithheld(text, { partly: true });
  return refusal ? showPicker(box, { title: "Commands", items: [], empty: refusal }) : sendMessage(text);
}

async function sendMessage(text) {
  const [key, held] = [draftKey, enclosures()];
  const { replyTo, files } = held;
  if (!text && !files.length) return;
  const request = { user: state.userId, channel: state.channelId, content: encodeMentions(text), message: replyTo?.id };
  box.value = "";
  hidePicker();
  enclose({ replyTo: null, files: [] });
  emit("sent");
  try {
    await post("message", { ...request, files: await Promise.all(files.map(encodeFile)) });
  } catch (error) {
    const before = (typed) => [text, typed].filter(Boolean).join("\n");
    if (key === draftKey) box.value = before(box.value);
    else remember(key, { ...recall(key), text: before(recall(key).text) });
    enclose({ replyTo: held.replyTo ?? replyTo, files: [...files, ...held.files] }, held);
    toastError(error);
  }
}

const saveDraft = () => draftKey && remember(draftKey, { text: box.value, commands: forms });

function loadDraft() {
  const { text = "", commands = [] } = recall(draftKey) ?? {};
  const parsed = commands.map((saved) => ({ ...saved, command: slashCommands().find(({ name }) => name === saved.name) }));
  // What was written for a command that is no longer offered becomes text.
  const lines = parsed.filter(({ command }) => !command)
    .map(({ name, values }) => [`/${name}`, ...values.map(([option, typed]) => `${option}:${typed}`)].join(" "));
  box.value = [text, ...lines].filter(Boolean).join("\n");
  show(parsed.filter(({ command }) => command).map(newForm));
}

addEventListener("pagehide", saveDraft);

// On a touch screen, focus would raise the keyboard.
on("focus-composer", () => matchMedia("(pointer: coarse)").matches || focus());

on("view", () => {
  const key = `draft:${state.userId}:${state.channelId}`;
  byId("dock").inert = false;
  byId("dock").hidden = isForum(openChannel());
  if (key !== draftKey) {
    saveDraft();
    draftKey = key;
    loadDraft();
  }
  emit("focus-composer");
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
