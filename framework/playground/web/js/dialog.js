// A form in a dialog. The bot's modals and the page's own settings are both made of Discord's modal components.

import { fill, h, refocus, uniqueId } from "./dom.js";
import { iconButton } from "./icons.js";
import { modalField } from "./modal-fields.js";
import { dots, failure } from "./notes.js";
import { emit } from "./state.js";

/**
 * submit gets a {name, value} or {name, files} for each input, and the dialog stays open to show what it throws.
 * remove, if given, is run likewise by a Delete button.
 */
export function openDialog({ title, lead, components, action = "Submit", submit, remove }) {
  const fields = components.map(modalField);
  const inputs = fields.filter((field) => field.read);
  const titleId = uniqueId();
  const problem = h("div.failure");
  const submitButton = h("button.button.primary", { type: "submit" }, h("span", null, action));
  const opener = document.activeElement;

  function close() {
    if (!dialog.isConnected) return;
    dialog.remove();
    // Chromium may have given focus back without the caret, and then drops keys until it is given anew.
    document.activeElement.blur();
    if (!refocus(opener)) emit("focus-composer");
  }

  async function finish(button, work) {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    const waiting = button.appendChild(dots());
    fill(problem);
    await work().then(close, (error) => fill(problem, failure(error.message)));
    button.ariaBusy = null;
    waiting.remove();
  }

  function onsubmit(event) {
    event.preventDefault();
    const wrong = inputs.filter((field) => !field.check());
    if (wrong.length) wrong[0].focus();
    else finish(submitButton, async () => submit(inputs.map((field) => field.read())));
  }

  const dialog = h("dialog", { "aria-labelledby": titleId, oncancel: ({ target }) => target === dialog && close(), onclose: close },
    h("form", { novalidate: true, onsubmit, oninput: () => fill(problem) },
      h("header", null, lead, h("h2", { id: titleId }, title), iconButton("Close", "close", close)),
      h("div.stack.scroll", null, fields.map((field) => field.node)),
      h("footer", null,
        remove && h("button.button.danger", { onclick: ({ currentTarget }) => finish(currentTarget, remove) }, h("span", null, "Delete")),
        problem,
        h("button.button", { onclick: close }, "Cancel"),
        submitButton)));
  document.body.append(dialog);
  dialog.showModal();
  inputs[0]?.focus();
}
