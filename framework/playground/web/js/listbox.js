// A list of options that is steered from another element, which keeps the keyboard focus.

import { fill, h, handleKey, uniqueId } from "./dom.js";
import { icon } from "./icons.js";

/** Items are {label, detail, note, lead}: lead() draws an icon, and the rest is text. */
export class Listbox {
  items = [];
  #active = -1;
  #owner;
  #pick;

  constructor(label, pick) {
    this.#pick = pick;
    this.node = h("div.listbox.scroll", {
      id: uniqueId(),
      role: "listbox",
      tabindex: "-1",
      "aria-label": label,
      onmousedown: (event) => event.preventDefault(),
    });
  }

  get current() {
    return this.items[this.#active];
  }

  /** Shows items, steered from owner. An active index of -1 highlights none. */
  show(owner, items, { active = 0, isTicked } = {}) {
    if (owner !== this.#owner) this.release();
    this.#owner = owner;
    this.items = items;
    this.isTicked = isTicked;
    owner.setAttribute("aria-controls", this.node.id);
    owner.setAttribute("aria-expanded", "true");
    fill(this.node, items.map((item, index) => this.#option(item, index)));
    this.#activate(active);
  }

  release() {
    this.#owner?.setAttribute("aria-expanded", "false");
    this.#owner?.removeAttribute("aria-activedescendant");
    this.#owner = null;
    this.items = [];
  }

  /** Handles the arrow keys, and reports whether it did. */
  steer(event) {
    const count = this.items.length;
    return count > 0 && handleKey(event, {
      ArrowDown: () => this.#activate((this.#active + 1) % count),
      ArrowUp: () => this.#activate((Math.max(this.#active, 0) + count - 1) % count),
    });
  }

  #option(item, index) {
    const ticked = this.isTicked?.(item);
    return h("div.option", {
      id: `${this.node.id}-${index}`,
      role: "option",
      "aria-selected": String(Boolean(ticked)),
      onclick: () => this.#pick(item),
    },
    item.lead?.(),
    h("span.option-text", null, h("span.option-label", null, item.label), item.detail && h("small", null, item.detail)),
    item.note && h("small.option-note", null, item.note),
    ticked && icon("check"));
  }

  #activate(index) {
    this.#active = index;
    [...this.node.children].forEach((node, at) => {
      node.classList.toggle("active", at === index);
      if (!this.isTicked) node.setAttribute("aria-selected", String(at === index));
    });
    const node = this.node.children[index];
    node?.scrollIntoView({ block: "nearest" });
    if (node) this.#owner.setAttribute("aria-activedescendant", node.id);
    else this.#owner.removeAttribute("aria-activedescendant");
  }
}

/** The items whose label holds the query, those that start with it first. */
export function matching(items, query) {
  const wanted = query.trim().toLowerCase();
  const place = (item) => item.label.toLowerCase().replace(/^\//, "").indexOf(wanted);
  return items.filter((item) => place(item) >= 0).sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)));
}
