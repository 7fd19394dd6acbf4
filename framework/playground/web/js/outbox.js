// Commands on their way to the bot, and those that it never answered.

import { post } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { openModal } from "./modal.js";
import { dots, failure, origin, privateNote } from "./notes.js";
import { appTag, avatar, displayName } from "./people.js";
import { actingUser, emit, on, state } from "./state.js";

on("view", () => fill(byId("outbox")));

/** Runs the command that the request names, and reports whether the bot answered. If not, it offers to call rewrite. */
export async function runCommand(request, rewrite) {
  const { bot } = state.guild;
  const body = h("div.message-body", null, h("p.waiting", null, dots(), "Sending command…"));
  const node = h("div.message", null,
    origin(actingUser(), request.name),
    h("header", null, avatar(bot), h("span.name", null, displayName(bot)), appTag(bot)),
    body);
  for (const failed of byId("outbox").querySelectorAll("[data-private]")) failed.remove();
  byId("outbox").append(node);
  emit("sent");

  try {
    const answer = await post("command", request);
    if (!answer.acknowledged) throw new Error("The application did not respond");
    if (answer.modal && node.isConnected) openModal(answer);
    node.remove();
    return true;
  } catch (error) {
    const dismiss = () => {
      node.remove();
      emit("focus-composer");
    };
    node.toggleAttribute("data-private");
    fill(body, failure(error.message), rewrite && h("button.button", { onclick: rewrite }, "Edit the command"), privateNote(dismiss));
    return false;
  }
}
