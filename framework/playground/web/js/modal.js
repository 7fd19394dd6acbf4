// The bot's modals.

import { encodeInputs, post } from "./api.js";
import { openDialog } from "./dialog.js";
import { avatar } from "./people.js";
import { emit, state } from "./state.js";

/** Shows the modal with which the bot answered an interaction. */
export const openModal = ({ interaction, modal }) =>
  openDialog({
    title: modal.title,
    lead: avatar(state.guild.bot),
    components: modal.components.flatMap((data) => (data.type === 1 ? data.components : data)),
    async submit(inputs) {
      const answer = await post("modal", { interaction, ...(await encodeInputs(inputs)) });
      if (!answer.acknowledged) throw new Error("Something went wrong. Try again.");
      emit("sent");
    },
  });
