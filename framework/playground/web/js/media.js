// Pictures and files. Uploads come from the playground; nothing is fetched from any other address.

import { h, link } from "./dom.js";
import { icon } from "./icons.js";
import { spoiler } from "./markdown.js";
import { state } from "./state.js";

const attachmentOf = (url, message) =>
  message.attachments.find((file) => url === file.url || url === `attachment://${file.filename}`);

function localPath(url, message) {
  const address = attachmentOf(url, message)?.url ?? url;
  return address.startsWith(state.guild.files_at) && `files/${address.slice(state.guild.files_at.length).match(/^\d*/)}`;
}

/** size is full, thumbnail or tiny. */
export function picture({ url, description }, message, size) {
  const label = description || "Image";
  const placeholder = (reason) => {
    const node = link(url, `.picture.remote.${size}`, icon("image"), h("small", null, label), h("small", null, reason));
    node.ariaLabel = `${label}: ${reason}`;
    return node;
  };
  const src = localPath(url, message);
  if (!src) return placeholder(`Not loaded from ${URL.parse(url)?.host}`);
  const image = h(`img.picture.${size}`, { src, alt: label, onerror: () => image.replaceWith(placeholder("No preview")) });
  return image;
}

const fileSize = (bytes) =>
  (bytes < 1024 ? `${bytes} bytes` : bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`);

export function fileCard({ url }, message) {
  const file = attachmentOf(url, message);
  return file && h("div.file", null, icon("file"),
    h("div", null, h("a", { href: localPath(url, message), download: file.filename }, file.filename), h("small", null, fileSize(file.size))));
}

/** A message's files, except those that its embeds show. */
export function attachments(message) {
  const embedded = message.embeds
    .flatMap(({ image, thumbnail, author, footer }) => [image?.url, thumbnail?.url, author?.icon_url, footer?.icon_url])
    .map((url) => attachmentOf(url, message));
  return message.attachments.filter((file) => !embedded.includes(file)).map((file) => {
    const node = /^image\/(png|jpeg|gif|webp)/.test(file.content_type) ? picture(file, message, "full") : fileCard(file, message);
    return file.filename.startsWith("SPOILER_") ? spoiler("div", node) : node;
  });
}
