// The component IDs in the bot's database.

import { byId, fill, h } from "./dom.js";
import { badge, cacheBadge, facts } from "./inspector.js";
import { on } from "./state.js";
import { timestamp } from "./tags.js";

const when = (date) => date && timestamp(new Date(date), "R");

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
      Deadline: when(id.deadline),
      "Last lookup": id.cache_hit == null ? h("span.muted", null, "none yet") : cacheBadge(id.cache_hit),
    }));

const total = (name, count) => h("div", null, h("dt", null, name), h("dd", null, count.toLocaleString()));

on("stored", ({ ids = [], count, hits, misses, absent }) => {
  if (absent) return fill(byId("stored"), h("p.empty", null, absent));
  return fill(byId("stored"),
    h("dl.totals", { title: "Hits and misses count from the bot's last start" }, total("stored", count), total("cache hits", hits), total("cache misses", misses)),
    ids.map(card),
    count === 0 && h("p.empty", null, "Every button and select that the bot shows gets a row in its database. There are none now."),
    count > ids.length && h("p.empty", null, `These are the latest ${ids.length}.`));
});
