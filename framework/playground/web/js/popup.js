// One floating panel at a time, for menus, selects and the emoji picker.

import { h, refocus } from "./dom.js";

const margin = 8;
let closeCurrent;

/**
 * Opens content beside anchor, or at a point, and returns a function that closes it.
 * Escape, Tab and a click elsewhere close it too; onClose then runs, once.
 */
export function openPopup(anchor, content, { at, onClose } = {}) {
  closeCurrent?.();
  const opener = document.activeElement;
  const listeners = new AbortController();
  const node = h("div.popup", { popover: "manual" }, content);

  const close = () => {
    if (listeners.signal.aborted) return;
    listeners.abort();
    node.remove();
    refocus(opener);
    onClose?.();
  };
  closeCurrent = close;

  const options = { capture: true, signal: listeners.signal };
  addEventListener("pointerdown", (event) => {
    // A press on the control that opened the panel is left to that control's click.
    const toggles = anchor.getAttribute("aria-expanded") === "true" && anchor.contains(event.target);
    if (!toggles && !node.contains(event.target)) close();
  }, options);
  addEventListener("resize", close, options);
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" && event.key !== "Tab") return;
    if (event.key === "Escape") event.preventDefault();
    event.stopPropagation();
    close();
  }, options);

  // Whatever is outside an open dialog is inert.
  (anchor.closest("dialog") ?? document.body).append(node);
  node.showPopover();
  place(node, at ? new DOMRect(at.x, at.y) : anchor.getBoundingClientRect());
  return close;
}

function place(node, beside) {
  const { width, height } = node.getBoundingClientRect();
  node.style.left = `${Math.max(margin, Math.min(beside.left, innerWidth - width - margin))}px`;
  if (beside.bottom + height + margin <= innerHeight) node.style.top = `${beside.bottom + 4}px`;
  else node.style.bottom = `${Math.min(innerHeight - beside.top + 4, innerHeight - height - margin)}px`;
}
