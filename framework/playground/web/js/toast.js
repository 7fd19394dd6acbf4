// Short notices that fade by themselves.

import { byId, h } from "./dom.js";
import { icon } from "./icons.js";

function show(selector, iconName, text) {
  const node = h(selector, { onanimationend: () => node.remove() }, icon(iconName), text);
  byId("toasts").replaceChildren(node);
}

export const toast = (text) => show("p.toast", "check", text);
export const toastError = (error) => show("p.toast.failed", "alert", error.message);
