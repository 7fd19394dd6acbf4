// A slash command being written: its name, a field for each option, and a tail from which more options are added.

import { encodeInputs, post } from "./api.js";
import { findOption, parseOptions } from "./commands.js";
import { byId, fill, h, handleKey } from "./dom.js";
import { matching } from "./listbox.js";
import { OptionField } from "./option-field.js";
import { comboboxAttributes, pickerKey, showPicker } from "./picker.js";

export class CommandForm {
  #command;
  #close;
  #run;
  #fields = [];
  #tail;

  /**
   * values holds what the fields start with, as [name, text, picked]. close(text) goes back to the message box,
   * and run(request) sends the command.
   */
  constructor(command, values, { close, run }) {
    this.#command = command;
    this.#close = close;
    this.#run = run;
    const offer = () => this.#offerOptions();
    this.#tail = h("input", { ...comboboxAttributes, "aria-label": "More options", "aria-describedby": "hint", onfocus: offer, oninput: offer });
    this.node = h("div.command-line", {
      role: "group",
      "aria-label": `/${command.label}`,
      onkeydown: (event) => pickerKey(event) || this.#key(event),
      onfocusin: () => this.#hint(),
      oninput: ({ target, data }) => this.#followName(target) || (data === target.value && this.#spread(target)) || this.#hint(),
    }, h("strong", null, `/${command.label}`), this.#tail);

    for (const option of command.options) {
      const given = values.find(([name]) => name === option.name);
      if (given || option.required) this.#add(option).restore(given);
    }
  }

  toJSON() {
    return { name: this.#command.name, values: this.#fields };
  }

  focus() {
    (this.#fields.find((field) => field.isEmpty)?.input ?? this.#tail).focus();
  }

  advance(field) {
    (this.#fields[this.#fields.indexOf(field) + 1]?.input ?? this.#tail).focus();
  }

  async autocomplete(focused) {
    const options = this.#fields
      .map((field) => ({ name: field.option.name, value: field === focused ? field.input.value : field.read().value }))
      .filter(({ value }) => value !== undefined);
    return post("command", { ...(await this.#request(options)), focused: focused.option.name });
  }

  async submit() {
    const readings = this.#fields.filter((field) => field.option.required || !field.isEmpty).map((field) => ({ field, ...field.read() }));
    const wrong = readings.filter(({ problem }) => problem);
    for (const { field } of wrong) field.input.ariaInvalid = "true";
    if (wrong.length) {
      wrong[0].field.input.focus();
      return this.#hint();
    }
    if (this.#tail.value.trim()) {
      this.#tail.focus();
      return this.#hint("This text belongs to no option. Move it into one, or delete it.");
    }
    this.#close("");
    return this.#run(await this.#request(readings.map(({ field, value, files }) => ({ name: field.option.name, value, files }))));
  }

  async #request(options) {
    return { name: this.#command.name, ...(await encodeInputs(options)) };
  }

  #unused() {
    return this.#command.options.filter((option) => !this.#fields.some((field) => field.option === option));
  }

  #add(option) {
    const field = new OptionField(option, this);
    this.#fields.push(field);
    this.#tail.before(field.node);
    return field;
  }

  #offerOptions() {
    const unused = this.#unused();
    const typed = this.#tail.value;
    const pick = ({ option }) => {
      this.#tail.value = "";
      this.#add(option).input.focus();
    };
    const items = unused.map((option) => ({ label: option.label, note: option.description, option }));
    // Until something is typed none is highlighted, so that Enter sends.
    showPicker(this.#tail, { title: "Options", items: matching(items, typed), active: typed.trim() ? 0 : -1, pick });
  }

  // Typing "name:" moves to that option if it has no value yet, so that a command can be typed as it is written.
  #followName(input) {
    const [typed, name] = /(?<!\S)(\S+):$/.exec(input.value) ?? [];
    const option = name && findOption(this.#command, name);
    const field = this.#fields.find((candidate) => candidate.option === option);
    const taken = field && !field.isEmpty && !(field.input === input && input.value === typed);
    if (!option || taken || input.type === "file") return false;
    input.value = input.value.slice(0, -typed.length).trimEnd();
    input.blur();
    (field ?? this.#add(option)).input.focus();
    return true;
  }

  // Pasted text that begins with "name:" fills the options that it names, if none has a value yet.
  #spread(input) {
    const [, name = ""] = /^\s*([^\s:]+):/.exec(input.value) ?? [];
    if (input.type === "file" || !findOption(this.#command, name)) return false;
    const values = parseOptions(this.#command, ` ${input.value}`);
    const fieldOf = ([named]) => this.#fields.find(({ option }) => option.name === named);
    if (values.map(fieldOf).some((field) => field && field.input !== input && !field.isEmpty)) return false;
    input.value = "";
    for (const value of values) (fieldOf(value) ?? this.#add(findOption(this.#command, value[0]))).restore(value);
    input.blur();
    this.focus();
    return true;
  }

  #focused() {
    return this.#fields.find((field) => field.input === document.activeElement);
  }

  #hint(complaint) {
    const field = this.#focused();
    const problem = complaint ?? (field?.input.ariaInvalid && field.read().problem);
    const about = field?.option ?? { ...this.#command, label: `/${this.#command.label}` };
    fill(byId("hint"), h("strong", null, about.label), problem ? h("span.failure", null, problem) : about.description);
    const { length } = this.#unused();
    this.#tail.placeholder = length ? `+${length} more` : "";
  }

  #key(event) {
    const { target } = event;
    const field = this.#focused();
    const inputs = [...this.#fields.map(({ input }) => input), this.#tail];
    const neighbour = (by) => inputs[inputs.indexOf(target) + by];
    const erase = () => {
      if (!neighbour(-1) && (!field || field.option.required)) {
        if (this.#fields.every(({ isEmpty }) => isEmpty)) this.#close(`/${this.#command.label}`);
        return;
      }
      const next = neighbour(-1) ?? neighbour(1);
      if (field && !field.option.required) {
        this.#fields = this.#fields.filter((other) => other !== field);
        field.node.remove();
      }
      next.focus();
    };
    handleKey(event, {
      Enter: !event.shiftKey && (target.type !== "file" || target.value) && (() => this.submit()),
      Escape: () => this.#close(""),
      Backspace: target.value === "" && erase,
      ArrowLeft: target.selectionEnd === 0 && (() => neighbour(-1)?.focus()),
      ArrowRight: target.selectionStart === target.value.length && (() => neighbour(1)?.focus()),
    });
  }
}
