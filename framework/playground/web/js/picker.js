// The list of commands, options or values above the composer.

import { byId, fill, h, handleKey } from "./dom.js";
import { channelItems, mentionableItems } from "./entities.js";
import { Listbox, matching } from "./listbox.js";

const panel = byId("picker");
let onPick;
/** What Tab takes while nothing is highlighted. */
let completion;

const list = new Listbox("Suggestions", pick);

function pick(item) {
  hidePicker();
  onPick(item);
}

/** Offers items to an input. With none, it shows the empty text, or hides if there is none of that either. */
export function showPicker(input, { title, items, empty, active, tab, pick: picked }) {
  if (!items.length && !empty) return hidePicker();
  onPick = picked;
  completion = tab;
  panel.hidden = false;
  fill(panel, h("h2", null, title), list.node, !items.length && h("p", { role: "status" }, empty));
  list.show(input, items, { active });
}

export function hidePicker() {
  panel.hidden = true;
  list.release();
}

/** Lets the open picker take a key, and reports whether it did. */
export function pickerKey(event) {
  if (panel.hidden || event.shiftKey) return false;
  const take = (item) => item && (() => pick(item));
  return list.steer(event) || handleKey(event, { Enter: take(list.current), Tab: take(list.current ?? completion), Escape: hidePicker });
}

/** Offers members, roles or channels for the @name or #channel before the caret, and hides otherwise. */
export function completeMention(input) {
  const end = input.selectionStart;
  const [typed, sigil, query] = /(?<!\S)([@#])(\S*)$/.exec(input.value.slice(0, end)) ?? [];
  if (!typed) return hidePicker();
  const items = matching(sigil === "@" ? mentionableItems() : channelItems(), query);
  const tab = query && items[0]?.label.toLowerCase().startsWith(query.toLowerCase()) ? items[0] : null;
  showPicker(input, {
    title: `${sigil === "@" ? "Members and roles" : "Channels"}${tab ? " · Tab takes the first" : ""}`,
    items,
    // Ordinary text has these signs too, so none is highlighted, and Enter sends what was typed.
    active: -1,
    tab,
    pick: (item) => input.setRangeText(`${sigil}${item.label} `, end - typed.length, end, "end"),
  });
}

export const comboboxAttributes = { role: "combobox", "aria-autocomplete": "list", "aria-expanded": "false", autocomplete: "off", onblur: hidePicker };
