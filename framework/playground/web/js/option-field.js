// One option of the command being written: its input, what it offers and the value it holds.

import { uploadProblem } from "./api.js";
import { localised, optionTypes as types } from "./commands.js";
import { h } from "./dom.js";
import { channelItems, encodeMentions, mentionableItems, roleItems, userItems } from "./entities.js";
import { matching } from "./listbox.js";
import { comboboxAttributes, completeMention, showPicker } from "./picker.js";

const autocompleteDelay = 150;

const lists = {
  [types.boolean]: () => [{ label: "True", value: true }, { label: "False", value: false }],
  [types.user]: userItems,
  [types.channel]: (option) => channelItems(option.channel_types),
  [types.role]: roleItems,
  [types.mentionable]: mentionableItems,
};

const choiceItems = (choices) => choices.map((choice) => ({ label: localised(choice), value: choice.value }));
const textOf = (item) => (item.sigil ?? "") + item.label;

export class OptionField {
  #picked;
  #timer;
  #form;

  /** form has advance(field), for when a value was picked, and autocomplete(field), which asks the bot. */
  constructor(option, form) {
    this.option = option;
    this.#form = form;
    const shared = { "aria-label": option.label, "aria-describedby": "hint", "aria-required": String(Boolean(option.required)) };
    const oninput = () => {
      this.input.ariaInvalid = null;
      this.#offer();
    };
    this.input = option.type === types.attachment
      ? h("input", { ...shared, type: "file", onchange: () => this.#accept() })
      : h("textarea", { ...shared, ...comboboxAttributes, rows: 1, spellcheck: "false", oninput, onfocus: () => this.#offer() });
    this.node = h("label.pill", null, h("span", null, option.label), this.input);
  }

  toJSON() {
    return [this.option.name, this.input.value, this.#picked];
  }

  restore([, text = "", picked] = []) {
    if (this.option.type !== types.attachment) this.input.value = text;
    this.#picked = picked;
  }

  get isEmpty() {
    return this.input.value.trim() === "";
  }

  /** Returns {value}, {files} or {problem}. */
  read() {
    const { option } = this;
    const text = this.input.value.trim();
    if (!text) return { problem: "This option is required. Specify a value." };
    if (option.type === types.attachment) {
      const [file] = this.input.files;
      return { problem: uploadProblem(file), files: [file] };
    }
    if (this.#picked && textOf(this.#picked).trim() === text) return { value: this.#picked.value };
    const items = this.#items();
    if (!items) return option.type === types.string ? readString(option, encodeMentions(text)) : readNumber(option, text);
    const names = (item) => [textOf(item), item.label, item.markup, String(item.value)].map((name) => name?.toLowerCase());
    const item = items.find((candidate) => names(candidate).includes(text.toLowerCase()));
    return item ? { value: item.value } : { problem: "Not a valid choice. Pick one from the list." };
  }

  #items() {
    return this.option.choices?.length ? choiceItems(this.option.choices) : lists[this.option.type]?.(this.option);
  }

  #offer() {
    const items = this.#items();
    if (items) return this.#show(matching(items, this.input.value.replace(/^[@#]/, "")));
    if (!this.option.autocomplete) return completeMention(this.input);
    this.#show([], "Loading…");
    clearTimeout(this.#timer);
    const timer = setTimeout(async () => {
      const answer = await this.#form.autocomplete(this).catch(() => ({}));
      if (timer !== this.#timer || document.activeElement !== this.input) return;
      if (answer.acknowledged) this.#show(choiceItems(answer.choices ?? []));
      else this.#show([], "Loading options failed");
    }, autocompleteDelay);
    this.#timer = timer;
  }

  #show(items, empty = "No options match your search") {
    const pick = (item) => {
      this.#picked = item;
      this.input.value = textOf(item);
      this.#accept();
    };
    showPicker(this.input, { title: "Options", items, empty, pick });
  }

  #accept() {
    this.input.ariaInvalid = null;
    this.#form.advance(this);
  }
}

function readString({ min_length: min, max_length: max = 6000 }, value) {
  const { length } = [...value];
  if (length < min) return { problem: `Use at least ${min} characters.` };
  return length > max ? { problem: `Use at most ${max} characters; this has ${length}.` } : { value };
}

function readNumber({ type, min_value: min, max_value: max }, text) {
  const value = Number(text);
  if (type === types.integer && !Number.isSafeInteger(value)) return { problem: "Enter a whole number." };
  if (!Number.isFinite(value)) return { problem: "Enter a number." };
  if (min != null && value < min) return { problem: `Enter ${min} or more.` };
  return max != null && value > max ? { problem: `Enter ${max} or less.` } : { value };
}
