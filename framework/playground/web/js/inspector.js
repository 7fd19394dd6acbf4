// The inspector's tabs, and the pieces that both share.

import { byId, h, handleKey } from "./dom.js";

const tabs = [byId("interactions-tab"), byId("stored-tab")];

function choose(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

for (const tab of tabs) {
  const toOther = () => {
    const other = tabs.find((candidate) => candidate !== tab);
    choose(other);
    other.focus();
  };
  tab.addEventListener("click", () => choose(tab));
  tab.addEventListener("keydown", (event) => handleKey(event, { ArrowLeft: toOther, ArrowRight: toOther }));
}
choose(tabs[0]);

export const showTab = (id) => choose(byId(id));

export const badge = (text, tone) => h("span.badge", { "data-tone": tone }, text);

export const cacheBadge = (hit) => (hit ? badge("cache hit", "good") : badge("cache miss", "warn"));

/** A table of names and values, leaving out the empty ones. */
export const facts = (pairs) =>
  h("dl.facts", null, Object.entries(pairs).map(([name, value]) => value && [h("dt", null, name), h("dd", null, value)]));
