// The component IDs in the bot's database.

import { post } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { badge, cacheBadge, facts, showTab } from "./inspector.js";
import { on } from "./state.js";
import { timestamp } from "./tags.js";

const when = (date) => date && timestamp(new Date(date), "R");

function expiry({ deadline, idle_at: idleAt }) {
  if (idleAt) return [when(idleAt), ", unless it is used", deadline && [", and at the latest ", when(deadline)]];
  return deadline ? [when(deadline), ", at its deadline"] : "never";
}

const card = (id) =>
  h("article.card", null,
    h("div.card-title", null,
      h("strong", null, id.kind),
      id.single_use && badge("single use"),
      badge(id.deadline ? "timed" : id.lifespan.toLowerCase(), id.lifespan === "PERMANENT" && "good")),
    facts({
      ID: h("code", null, id.uuid),
      Payload: h("code", null, id.payload),
      "Last use": when(id.last_used),
      Expires: expiry(id),
      "Last lookup": id.cache_hit == null ? h("span.muted", null, "none yet") : cacheBadge(id.cache_hit),
    }));

const total = (name, count) => h("div", null, h("dt", null, name), h("dd", null, count.toLocaleString()));

const label = "Search by ID, kind or payload";
const search = h("input.input", { id: "stored-search", type: "search", placeholder: label, "aria-label": label, oninput: refresh });
const list = h("div");
fill(byId("stored"), search, list);

function draw({ ids = [], count, found, hits, misses, absent }, query) {
  if (absent) return fill(list, h("p.empty", null, absent));
  const none = query ? "No stored ID matches. One that has expired or was revoked is no longer stored."
    : "Every button and select that the bot shows gets a row in its database. There are none now.";
  return fill(list,
    h("dl.totals", { title: "Hits and misses count from the bot's last start" }, total("stored", count), total("cache hits", hits), total("cache misses", misses)),
    ids.map(card),
    found === 0 && h("p.empty", null, none),
    found > ids.length && h("p.empty", null, `These are the latest ${ids.length} of ${found.toLocaleString()}.`));
}

let latest = { absent: "Connecting…" };
let asked = 0;

// The live updates hold only the latest IDs, so a search asks the server.
async function refresh() {
  const query = search.value.trim();
  const turn = ++asked;
  const view = query ? await post("stored", { query }).catch((error) => ({ absent: error.message })) : latest;
  if (turn === asked) draw(view, query);
}

/** Opens the tab at one ID. */
export function showStored(uuid) {
  search.value = uuid;
  showTab("stored-tab");
  search.focus();
  refresh();
}

on("stored", (view) => {
  latest = view;
  refresh();
});
