// What a message may hold besides text, files, embeds and components, and the messages that Discord itself writes.

import { attempt } from "./api.js";
import { h, plural } from "./dom.js";
import { icon } from "./icons.js";
import { displayName } from "./people.js";
import { emit, findChannel, state } from "./state.js";
import { emoji } from "./tags.js";

const systemTexts = {
  1: ({ mentions }) => `added ${displayName(mentions[0])} to the thread.`,
  2: ({ mentions }) => `removed ${displayName(mentions[0])} from the thread.`,
  4: ({ content }) => `renamed the thread to ${content}.`,
  6: () => "pinned a message.",
  7: () => "joined the server.",
  12: ({ content }) => `had this channel follow ${content}.`,
  21: () => "started this thread.",
  46: () => "ran a poll that has ended.",
};

export const systemNote = (message) =>
  message.type in systemTexts && h("p.system", null, `${displayName(message.author)} ${systemTexts[message.type](message)}`);

function poll({ id, poll: { question, answers, ended, allow_multiselect: multiple } }) {
  const mine = answers.filter(({ voters }) => voters?.includes(state.userId));
  const vote = (answer) => {
    const next = mine.includes(answer) ? mine.filter((other) => other !== answer) : [...(multiple ? mine : []), answer];
    attempt("vote", { message: id, answers: next.map(({ text }) => text) });
  };
  return h("div.container.poll", null, h("strong", null, question), answers.map((answer, index) =>
    h("button.reaction", { "data-key": `${id}:answer:${index}`, "aria-pressed": String(mine.includes(answer)), disabled: ended, onclick: () => vote(answer) },
      emoji(answer.emoji), h("span", null, answer.text), h("small", null, plural(answer.voters?.length ?? 0, "vote")))));
}

export function extras(message) {
  // A thread has the ID of the message that it began from.
  const thread = message.id !== state.channelId && findChannel(message.id);
  return [
    message.poll && poll(message),
    message.stickers?.map(({ name }) => h("span.custom-emoji", null, `Sticker: ${name}`)),
    thread && h("button.thread-link", { "data-key": `${message.id}:thread`, onclick: () => emit("open", { channel: thread.id }) }, icon("thread"), thread.name),
    message.pinned && h("small.pinned", null, icon("pin"), "Pinned"),
  ];
}
