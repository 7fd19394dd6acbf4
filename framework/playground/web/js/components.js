// A message's components: rows of buttons and selects, and the layouts of Components V2.

import { post } from "./api.js";
import { cssColor, h, link } from "./dom.js";
import { icon } from "./icons.js";
import { markdown, spoiler } from "./markdown.js";
import { fileCard, picture } from "./media.js";
import { openModal } from "./modal.js";
import { dots } from "./notes.js";
import { defaultValues, isSelect, select } from "./select.js";
import { emit, state } from "./state.js";
import { emoji } from "./tags.js";

// What only this browser knows. An edit brings new objects, and so a clean slate.
const busy = new WeakSet();
const chosen = new WeakMap();
const failures = new WeakMap();

/** Why the last use of one of a message's components failed, if it did. */
export const failureOf = (message) => failures.get(message);

const hideable = (data, node) => (data.spoiler ? spoiler("div", node) : node);
const children = (data, message) => data.components.map((child) => component(child, message));
const media = (data, message, size) => hideable(data, picture({ ...data.media, description: data.description }, message, size));

const layouts = {
  1: (data, message) => h("div.row", null, children(data, message)),
  2: button,
  9: (data, message) => h("div.section", null, h("div.stack", null, children(data, message)), component(data.accessory, message)),
  10: (data) => markdown(data.content),
  11: (data, message) => media(data, message, "thumbnail"),
  12: (data, message) => h("div.gallery", null, data.items.map((item) => media(item, message, "full"))),
  13: (data, message) => hideable(data, fileCard(data.file, message)),
  14: (data) => h("hr.separator", { role: data.divider === false && "none", "data-large": data.spacing === 2 }),
  17: (data, message) => {
    const accent = data.accent_color != null && cssColor(data.accent_color);
    return hideable(data, h("div.container", { "data-accent": Boolean(accent), "--color": accent }, children(data, message)));
  },
};

export function component(data, message) {
  if (!isSelect(data)) return layouts[data.type]?.(data, message) ?? h("small", null, `Component type ${data.type} is not drawn here.`);
  const held = chosen.get(data) ?? message.ticks?.[data.custom_id] ?? defaultValues(data);
  return select(data, held, (values) => use(data, message, values), controlAttributes(data, message));
}

const controlAttributes = (data, message) => ({
  "data-key": `${message.id}:${data.custom_id}`,
  "aria-busy": busy.has(data) && "true",
});

const buttonStyles = { 1: ".primary", 3: ".success", 4: ".danger", 6: ".primary" };

function button(data, message) {
  const face = [emoji(data.emoji), data.label && h("span", null, data.label)];
  const selector = `.button${buttonStyles[data.style] ?? ""}`;
  if (data.url && !data.disabled) return link(data.url, selector, face, icon("external"));
  if (!data.custom_id) return h(`button${selector}`, { disabled: true }, data.sku_id ? "Premium" : face);
  const attributes = { ...controlAttributes(data, message), disabled: data.disabled, onclick: () => use(data, message) };
  return h(`button${selector}`, attributes, face, busy.has(data) && dots());
}

async function use(data, message, values) {
  if (busy.has(data)) return;
  const { userId } = state;
  const before = chosen.get(data);
  chosen.set(data, values);
  busy.add(data);
  failures.delete(message);
  emit("redraw", message.id);
  let answer;
  try {
    answer = await post("component", { message: message.id, custom_id: data.custom_id, values });
    if (!answer.acknowledged) throw new Error("This interaction failed");
  } catch (error) {
    failures.set(message, error.message);
    chosen.set(data, before);
  }
  busy.delete(data);
  emit("redraw", message.id);
  if (answer?.modal && userId === state.userId) openModal(answer);
}
