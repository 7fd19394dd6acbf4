// Modals.

import { encodeInputs, post } from "./api.js";
import { fill, h, refocus, uniqueId } from "./dom.js";
import { icon } from "./icons.js";
import { modalField } from "./modal-fields.js";
import { dots, failure } from "./notes.js";
import { avatar } from "./people.js";
import { emit, state } from "./state.js";

/** Shows the modal with which the bot answered an interaction. */
export function openModal({ interaction, modal }) {
  const fields = modal.components.flatMap((data) => (data.type === 1 ? data.components : data)).map(modalField);
  const inputs = fields.filter((field) => field.read);
  const titleId = uniqueId();
  const problem = h("div.failure");
  const submitButton = h("button.button.primary", { type: "submit" }, h("span", null, "Submit"));
  const opener = document.activeElement;

  function close() {
    dialog.remove();
    refocus(opener);
  }

  async function submit(event) {
    event.preventDefault();
    const wrong = inputs.filter((field) => !field.check());
    if (wrong.length) return wrong[0].focus();
    if (submitButton.ariaBusy) return;
    submitButton.ariaBusy = "true";
    const waiting = submitButton.appendChild(dots());
    fill(problem);
    try {
      const answer = await post("modal", { interaction, ...(await encodeInputs(inputs.map((field) => field.read()))) });
      if (!answer.acknowledged) throw new Error("Something went wrong. Try again.");
      close();
      emit("sent");
    } catch (error) {
      fill(problem, failure(error.message));
    }
    submitButton.ariaBusy = null;
    waiting.remove();
  }

  const dialog = h("dialog", { "aria-labelledby": titleId, onclose: close },
    h("form", { novalidate: true, onsubmit: submit },
      h("header", null,
        avatar(state.guild.bot),
        h("h2", { id: titleId }, modal.title),
        h("button.icon-button", { "aria-label": "Close", onclick: close }, icon("close"))),
      h("div.stack.scroll", null, fields.map((field) => field.node)),
      h("footer", null, problem, h("button.button", { onclick: close }, "Cancel"), submitButton)));
  document.body.append(dialog);
  dialog.showModal();
  inputs[0]?.focus();
}
