// Embeds.

import { cssColor, h, link } from "./dom.js";
import { inlineMarkdown, markdown } from "./markdown.js";
import { picture } from "./media.js";
import { stamp } from "./time.js";

export function embed(data, message) {
  const image = (url, size) => url && picture({ url }, message, size);
  const footer = [data.footer?.text, data.timestamp && stamp(data.timestamp)].filter(Boolean).join(" • ");
  return h("div.embed", { "--color": data.color ? cssColor(data.color) : null },
    h("div.embed-top", null,
      h("div.stack", null,
        data.author && h("div.embed-author", null, image(data.author.icon_url, "tiny"), link(data.author.url, "", data.author.name)),
        data.title && link(data.url, ".embed-title", inlineMarkdown(data.title)),
        markdown(data.description),
        fieldRows(data.fields ?? [], data.thumbnail ? 2 : 3).map((row) => h("dl.embed-fields", null, row.map(field)))),
      image(data.thumbnail?.url, "thumbnail")),
    image(data.image?.url, "full"),
    footer && h("div.embed-footer", null, image(data.footer?.icon_url, "tiny"), footer));
}

const field = ({ name, value }) =>
  h("div", null, h("dt", null, inlineMarkdown(name)), h("dd", null, markdown(value)));

function fieldRows(fields, perRow) {
  const rows = [];
  for (const next of fields) {
    const row = rows.at(-1);
    if (next.inline && row?.[0].inline && row.length < perRow) row.push(next);
    else rows.push([next]);
  }
  return rows;
}
