// The connection over which the server sends what the acting user sees of one channel.

import { emit, state } from "./state.js";

const retryDelay = 1000;
let connection;

/** Changes the acting user, the channel or both. The server stands in for one that it does not know. */
export function look({ user = state.userId, channel = state.channelId }) {
  connection?.abort();
  connection = new AbortController();
  const { signal } = connection;
  const socket = new WebSocket(`ws://${location.host}/api/live?${new URLSearchParams({ user, channel })}`);
  signal.addEventListener("abort", () => socket.close());
  socket.addEventListener("message", (event) => apply(JSON.parse(event.data)), { signal });
  socket.addEventListener("close", () => {
    state.bot = { ...state.bot, status: "stopped" };
    emit("disconnected");
    setTimeout(() => signal.aborted || look({ user, channel }), retryDelay);
  }, { signal });
}

// An update holds only the parts that changed. One that names a view starts afresh.
function apply(update) {
  state.bot = update.bot ?? state.bot;
  state.guild = update.guild ?? state.guild;
  if (update.view) {
    state.userId = update.view.user;
    state.channelId = update.view.channel;
    history.replaceState(null, "", `#${new URLSearchParams(update.view)}`);
  }
  for (const part of ["view", "guild", "bot", "messages", "latest", "interactions", "violations", "stored"]) {
    if (update[part]) emit(part, update[part]);
  }
}
