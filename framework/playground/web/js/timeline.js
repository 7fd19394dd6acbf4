// The open channel. It holds every message and draws only a window of them, which slides as the user scrolls.

import { byId, fill, h, handleKey, plural, refocus } from "./dom.js";
import { look } from "./live.js";
import { messageRow } from "./message.js";
import { emit, on, state } from "./state.js";

const windowSize = 150;
const slideBy = 30;
const slideWithin = 600; // pixels from the window's edge
const pinWithin = 24; // pixels from the bottom

const scroller = byId("timeline");
const list = byId("messages");

let messages = [];
/** The drawn rows by message ID, with what each was drawn from. */
let rows = new Map();
let start = 0;
/** Whether the view follows new messages. */
let pinned = true;
/** How many messages have come since it stopped following. */
let unseen = 0;
let lastScrollTop = 0;
/** The message that a link leads to, until its channel has loaded. */
let sought;

const lastStart = () => Math.max(0, messages.length - windowSize);
const gapBelow = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
const compareIds = (a, b) => a.length - b.length || (a < b ? -1 : Number(a > b));

on("view", () => {
  messages = [];
  pinned = true;
});

on("messages", ({ changed = [], removed = [] }) => {
  const top = messages[start]?.id;
  const last = messages.at(-1)?.id ?? "";
  unseen += changed.filter((message) => compareIds(message.id, last) > 0).length;
  const stale = new Set([...removed, ...changed.map((message) => message.id)]);
  messages = [...messages.filter((message) => !stale.has(message.id)), ...changed].sort((a, b) => compareIds(a.id, b.id));
  if (!pinned) start = Math.max(0, messages.findLastIndex((message) => compareIds(message.id, top) <= 0));
  draw();
  showSought();
  // Screen readers hear of the newest message here, since the list itself is also redrawn for other reasons.
  const newest = changed.includes(messages.at(-1)) && rows.get(messages.at(-1).id);
  if (newest) byId("announcer").textContent = newest.node.querySelector(".message-body").innerText;
});

on("redraw", (id) => {
  rows.delete(id);
  draw();
});

// Names, colours and "today" appear in every row.
for (const topic of ["guild", "bot"]) {
  on(topic, () => {
    for (const row of rows.values()) row.message = null;
    draw();
  });
}

on("sent", jumpToPresent);
byId("jump").addEventListener("click", () => {
  jumpToPresent();
  emit("focus-composer");
});

on("open", ({ channel, message }) => {
  sought = message;
  document.body.removeAttribute("data-sidebar");
  if (channel === state.channelId) showSought();
  else look({ channel });
});

function showSought() {
  const index = messages.findIndex((message) => message.id === sought);
  sought = null;
  if (index < 0) return;
  pinned = false;
  start = Math.max(0, index - windowSize / 2);
  draw();
  const { node } = rows.get(messages[index].id);
  node.scrollIntoView({ block: "center" });
  node.animate({ background: ["#5865f240", "transparent"] }, 2000);
  pinned = start === lastStart() && gapBelow() < pinWithin;
}

function jumpToPresent() {
  pinned = true;
  draw();
}

function draw() {
  start = pinned ? lastStart() : Math.min(start, lastStart());
  const tops = pinned ? [] : [...rows].map(([id, { node }]) => [id, node.getBoundingClientRect().top]);
  const drawn = rows;
  rows = new Map();
  for (let index = start; index < Math.min(start + windowSize, messages.length); index++) {
    const [message, previous] = [messages[index], messages[index - 1]];
    const row = drawn.get(message.id);
    const current = row?.message === message && row.after === previous?.id;
    rows.set(message.id, current ? row : { message, after: previous?.id, node: messageRow(message, previous) });
  }
  keepingFocusNear(() => arrange([...rows.values()].map((row) => row.node)));
  byId("welcome").hidden = start > 0;
  drawJump();

  const [anchor, top] = tops.find(([id, top]) => top >= 0 && rows.has(id)) ?? tops.findLast(([id]) => rows.has(id)) ?? [];
  if (pinned) scroller.scrollTop = scroller.scrollHeight;
  else if (anchor) scroller.scrollTop += rows.get(anchor).node.getBoundingClientRect().top - top;
  lastScrollTop = scroller.scrollTop;
}

function drawJump() {
  if (pinned) unseen = 0;
  const jump = byId("jump");
  const text = unseen ? plural(unseen, "new message") : "You are viewing older messages";
  jump.hidden = !unseen && start === lastStart();
  if (jump.firstChild?.textContent !== text) fill(jump, text, h("strong", null, "Jump to present"));
}

// When the focused control goes, its message takes over, or else the nearest one that is left.
function keepingFocusNear(redraw) {
  const focused = document.activeElement;
  const articles = list.contains(focused) ? [...list.querySelectorAll("article")] : [];
  const at = articles.findIndex((article) => article.contains(focused));
  redraw();
  if (at < 0 || focused === document.activeElement) return;
  const nearest = [focused, ...articles.slice(0, at + 1).reverse(), ...articles.slice(at + 1)];
  if (!nearest.some(refocus)) emit("focus-composer");
}

// Rows that stay are not moved, so that they keep focus, selection and revealed spoilers.
function arrange(nodes) {
  const wanted = new Set(nodes);
  for (const node of [...list.children]) if (!wanted.has(node)) node.remove();
  let next = list.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else list.insertBefore(node, next);
  }
}

scroller.addEventListener("scroll", () => {
  const { scrollTop } = scroller;
  const below = gapBelow();
  const moved = scrollTop - lastScrollTop;
  lastScrollTop = scrollTop;
  // Content that grew leaves a gap below too; only scrolling up lets go.
  if (below < pinWithin) pinned = start === lastStart();
  else if (moved < 0) pinned = false;
  drawJump();
  if (pinned) return;
  // Going by the direction keeps the correction that follows one slide from causing the opposite one.
  if (moved < 0 && scrollTop < slideWithin && start > 0) slide(-slideBy);
  else if (moved > 0 && below < slideWithin && start < lastStart()) slide(slideBy);
}, { passive: true });

function slide(by) {
  start = Math.max(0, start + by);
  draw();
}

const resizes = new ResizeObserver(() => {
  if (pinned) scroller.scrollTop = scroller.scrollHeight;
});
for (const node of [scroller, ...scroller.children]) resizes.observe(node);

const focusRow = (row) => row?.querySelector("article").focus();

on("focus-messages", () => focusRow(list.lastChild));

list.addEventListener("keydown", (event) => {
  if (event.defaultPrevented) return;
  const row = event.target.closest("article").parentNode;
  const leave = () => emit("focus-composer");
  handleKey(event, {
    ArrowUp: () => focusRow(row.previousSibling),
    ArrowDown: () => (row.nextSibling ? focusRow(row.nextSibling) : leave()),
    Escape: leave,
  });
});
