// The forms in which a user edits a message, or starts a thread or a post.

import { encodeFile, post } from "./api.js";
import { encodeMentions } from "./entities.js";
import { flag, openForm, optionsOf, paragraph, text, ticks, uploads } from "./forms.js";
import { channelTypes, emit, isForum } from "./state.js";

const longestMessage = 2000;

export const editMessage = (message) =>
  openForm({
    title: "Edit the message",
    fields: [paragraph("content", "Message", message.content, { required: message.attachments.length === 0, max_length: longestMessage })],
    save: ({ content }) => post("edit", { message: message.id, content: encodeMentions(content) }),
  });

/** Starts a post in a forum, or elsewhere a thread, from a message if one is given. */
export function startThread(channel, message) {
  const forum = isForum(channel);
  const tags = channel.available_tags?.map(({ name }) => name);
  openForm({
    title: forum ? "New post" : "Create a thread",
    action: forum ? "Post" : "Create",
    fields: [
      text("name", forum ? "Title" : "Name", "", { required: true, max_length: 100 }),
      forum && paragraph("content", "Message", "", { required: true, max_length: longestMessage }),
      tags && ticks("tags", "Tags", optionsOf(tags), []),
      forum && uploads("files", "Files"),
      !message && channel.type === channelTypes.text && flag("private", "Private"),
    ],
    async save({ content = "", files = [], ...values }) {
      const written = { content: encodeMentions(content), files: await Promise.all(files.map(encodeFile)) };
      const thread = await post("thread", { ...values, ...written, channel: channel.id, message: message?.id });
      emit("open", { channel: thread.id });
    },
  });
}
