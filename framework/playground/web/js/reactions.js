// Reactions under a message, and the emoji picker.

import { attempt } from "./api.js";
import { h, handleKey, plural } from "./dom.js";
import { openPopup } from "./popup.js";
import { emoji } from "./tags.js";

const common = "👍 👎 ❤️ 😂 🎉 🔥 👀 🙏 😀 😍 🤔 😢 ✅ ❌ ⭐ 🚀 🔴 🟢 🔵 🟡 🎲 🎨 🎸 📣".split(" ");
const columns = 8;

const react = (message, name, remove) => attempt("react", { message: message.id, emoji: name, remove });

export const reactions = (message) =>
  message.reactions?.length > 0 && h("div.reactions", null, message.reactions.map((reaction) => pill(message, reaction)));

function pill(message, { emoji: value, count, me }) {
  const name = value.id ? `${value.name}:${value.id}` : value.name;
  return h("button.reaction", {
    "data-key": `${message.id}:${name}`,
    "aria-pressed": String(Boolean(me)),
    "aria-label": `${value.name}, ${plural(count, "reaction")}`,
    onclick: () => react(message, name, me),
  }, emoji(value), String(count));
}

export function pickReaction(anchor, message) {
  const pick = (name) => {
    close();
    react(message, name);
  };
  const buttons = common.map((name) => h("button", { tabindex: "-1", onclick: () => pick(name) }, name));
  const other = h("input.input", {
    "aria-label": "Any emoji",
    placeholder: "Or paste any emoji",
    onkeydown: (event) => handleKey(event, { Enter: () => other.value.trim() && pick(other.value.trim()), ArrowUp: () => buttons.at(-columns).focus() }),
  });
  const move = (by) => () => (buttons[Math.max(0, buttons.indexOf(document.activeElement) + by)] ?? other).focus();
  const onkeydown = (event) => handleKey(event, { ArrowLeft: move(-1), ArrowRight: move(1), ArrowUp: move(-columns), ArrowDown: move(columns) });
  const close = openPopup(anchor,
    h("div.emoji-picker.stack", { role: "dialog", "aria-label": "Add reaction" }, h("div.emoji-grid", { onkeydown }, buttons), other));
  buttons[0].focus();
}
