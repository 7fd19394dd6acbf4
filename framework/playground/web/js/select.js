// Select menus of every type, in messages and in modals.

import { fill, h, handleKey } from "./dom.js";
import { channelItems, mentionableItems, roleItems, userItems } from "./entities.js";
import { icon } from "./icons.js";
import { Listbox, matching } from "./listbox.js";
import { openPopup } from "./popup.js";
import { emoji } from "./tags.js";

const sources = {
  3: ({ options }) => options.map((o) => ({ value: o.value, label: o.label, detail: o.description, lead: () => emoji(o.emoji) })),
  5: userItems,
  6: roleItems,
  7: mentionableItems,
  8: (component) => channelItems(component.channel_types),
};

// With no more than this, the search box shows only once something is typed.
const fewOptions = 7;

export const isSelect = (component) => component.type in sources;

export const defaultValues = (component) =>
  component.options?.filter((option) => option.default).map((option) => option.value) ??
  component.default_values?.map((value) => value.id) ?? [];

/** Says how many values a component takes, or nothing if count is within its limits. */
export function countProblem(count, min, max) {
  if (count >= min && count <= max) return "";
  return min === max ? `Choose ${min}.` : `Choose between ${min} and ${max}.`;
}

/**
 * Draws a select that holds values. As in Discord, onChange hears of a single choice at once,
 * and of a multiple choice when the list closes.
 */
export function select(component, values, onChange, attributes) {
  const min = component.min_values ?? 1;
  const max = component.max_values ?? 1;
  const placeholder = component.placeholder || "Make a selection";
  let close;

  const node = h("button.select", {
    role: "combobox",
    "aria-haspopup": "listbox",
    "aria-expanded": "false",
    "aria-label": placeholder,
    disabled: component.disabled,
    onclick: () => (close ? close() : open()),
    onkeydown: (event) => handleKey(event, { ArrowDown: open }),
    ...attributes,
  });

  function draw(shown) {
    const chosen = sources[component.type](component).filter((item) => shown.includes(item.value));
    const chips = chosen.map((item) => h(max > 1 ? "span.chosen.chip" : "span.chosen", null, item.lead(), item.label));
    fill(node, h("span.select-value", null, chips.length ? chips : h("span.muted", null, placeholder)), icon("chevron"));
  }

  function open() {
    const items = sources[component.type](component);
    let ticked = values;
    let touched = false;
    const list = new Listbox(placeholder, toggle);
    const status = h("small");
    const search = h("input.input", {
      role: "combobox",
      "aria-label": "Search",
      placeholder: "Search",
      "data-quiet": items.length <= fewOptions,
      oninput: () => show(),
      onkeydown: (event) => list.steer(event) || handleKey(event, { Enter: () => list.current && toggle(list.current) }),
    });

    function show(active) {
      const found = matching(items, search.value);
      list.show(search, found, { active: Math.max(found.indexOf(active), 0), isTicked: (item) => ticked.includes(item.value) });
      status.textContent = countProblem(ticked.length, min, max) || `${ticked.length} of at most ${max} chosen`;
    }

    function toggle(item) {
      const clearable = max > 1 || min === 0 || component.required === false;
      if (ticked.includes(item.value) && clearable) ticked = ticked.filter((value) => value !== item.value);
      else if (max === 1) ticked = [item.value];
      else if (ticked.length < max) ticked = [...ticked, item.value];
      else return;
      touched = true;
      if (max === 1) return close();
      draw(ticked);
      show(item);
    }

    function finish() {
      close = null;
      node.setAttribute("aria-expanded", "false");
      // A modal checks the count when it is submitted.
      const accepted = touched && (node.closest("dialog") || !countProblem(ticked.length, min, max));
      if (accepted) values = ticked;
      draw(values);
      if (accepted) onChange(values);
    }

    list.node.setAttribute("aria-multiselectable", String(max > 1));
    show();
    const footer = max > 1 && h("footer", null, status, h("button.button.primary", { onclick: () => close() }, "Done"));
    node.focus();
    close = openPopup(node, h("div.select-panel", { "--width": `${node.offsetWidth}px` }, search, list.node, footer), { onClose: finish });
    node.setAttribute("aria-expanded", "true");
    search.focus();
  }

  draw(values);
  return node;
}
