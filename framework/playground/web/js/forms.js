// The page's own forms. A falsy field is left out.

import { openDialog } from "./dialog.js";

/** Opens a dialog whose save gets the fields' values by name. */
export function openForm({ fields, save, ...rest }) {
  const components = fields.filter(Boolean);
  const submit = (inputs) => save(Object.fromEntries(inputs.map(({ name, value, files }, index) =>
    [name, components[index].single ? value[0] : files ?? value])));
  openDialog({ action: "Save", ...rest, components, submit });
}

const field = (type, name, label, { description, single, ...component }) =>
  ({ label, description, single, component: { type, custom_id: name, required: false, ...component } });

const marked = (options, chosen) => options.map((option) => ({ ...option, default: chosen.includes(option.value) }));

/** Options for choice, several and ticks, from names that are their own values, or from channels or roles. */
export const optionsOf = (things) => things.map((thing) => ({ label: thing.name ?? thing, value: thing.id ?? thing }));

export const text = (name, label, value, more) => field(4, name, label, { value, ...more });
export const paragraph = (name, label, value, more) => text(name, label, value, { style: 2, ...more });
export const flag = (name, label, ticked) => field(23, name, label, { default: ticked });
export const uploads = (name, label) => field(19, name, label, { max_values: 10 });
export const ticks = (name, label, options, chosen) => field(22, name, label, { options: marked(options, chosen) });
export const choice = (name, label, options, chosen, more) => field(3, name, label, { options: marked(options, [chosen]), single: true, ...more });
export const several = (name, label, options, chosen) =>
  field(3, name, label, { options: marked(options, chosen), min_values: 0, max_values: options.length, placeholder: "None" });
