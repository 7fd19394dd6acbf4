// Each interaction, with what the bot was sent, what it asked of Discord, and when.

import { byId, fill, h, keepingFocus, plural } from "./dom.js";
import { icon } from "./icons.js";
import { badge, cacheBadge, facts } from "./inspector.js";
import { showStored } from "./inspector-stored.js";
import { commandLabel, failure } from "./notes.js";
import { on } from "./state.js";
import { formatTime } from "./time.js";

const panel = byId("interaction-list");
const kinds = { 2: "Command", 3: "Component", 4: "Autocomplete", 5: "Modal" };
const callbacks = { 4: "Reply", 5: "Defer", 6: "Defer update", 7: "Update message", 8: "Offer choices", 9: "Open modal" };

const cards = new Map();
/** Which disclosures are open, so that a redraw keeps them so. */
const opened = new Set();
const empty = h("p.empty", null, "Run a command or click a button to see what the bot received, what it answered and how long it took.");

const duration = (ms) => (ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`);

// A bot in another process may send anything.
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const json = (title, text) => text && [h("small", null, title), h("pre", { tabindex: "0" }, JSON.stringify(parse(text), null, 2))];

const isCommand = ({ type }) => type === 2 || type === 4;

// An ID that has expired has no route, and a UUID makes a poor title.
function label(entry) {
  if (isCommand(entry)) return commandLabel(entry.name);
  return entry.trace ? entry.trace.route || "Unknown ID" : entry.name;
}

// The content is built on opening, as most are never opened.
function disclosure(selector, key, summary, content) {
  const body = h("div");
  const ontoggle = () => {
    if (node.open) opened.add(key);
    else opened.delete(key);
    if (node.open && !body.firstChild) fill(body, content());
  };
  const node = h(`details${selector}`, { open: opened.has(key), ontoggle }, h("summary", { "data-key": key }, summary), body);
  if (node.open) fill(body, content());
  return node;
}

function outcome({ acknowledged_ms: ms, missed, trace }) {
  if (missed) return badge("no answer", "bad");
  if (ms == null) return badge("waiting");
  if (!trace || trace.outcome === "ok") return badge(duration(ms), "good");
  return badge(`${trace.outcome} · ${duration(ms)}`, trace.error ? "bad" : "warn");
}

const shortPath = (path) => path.replace(/^\/webhooks\/\d+\/\{token\}/, "/webhooks/…").replace(/\d{15,}/g, "…");

const succeeded = ({ status }) => status >= 200 && status < 300;

function step(key, request) {
  const callback = request.path.includes("/callback") && callbacks[parse(request.body)?.type];
  return disclosure(".step", key, [
    icon("chevron"),
    h("span", null, callback || [request.method, " ", h("code", null, shortPath(request.path))]),
    badge(String(request.status || "lost"), succeeded(request) ? "good" : "bad"),
    h("small", null, `+${duration(request.after_ms)}`),
  ], () => [h("code", null, `${request.method} ${request.path}`), json("Request", request.body), json("Response", request.response), h("small", null, `Answered in ${duration(request.took_ms)}`)]);
}

const steps = ({ id, requests, more_requests: more }) => [
  (requests ?? []).map((request, index) => step(`${id}:${index}`, request)),
  more > 0 && h("p.step.muted", null, `And ${plural(more, "more request")}.`),
];

const otherWork = (entry) => disclosure(".card", entry.id, [
  h("div.card-title", null, icon("chevron"), h("strong", null, "Other work"),
    badge(plural(entry.requests.length + entry.more_requests, "request"), entry.requests.every(succeeded) ? "good" : "bad")),
  h("small", null, "A listener, a job or a deadline"),
], () => steps(entry));

const otherFailure = ({ id, trace }) => disclosure(".card", id, [
  h("div.card-title", null, icon("chevron"), h("strong", null, trace.route), badge(trace.outcome, "bad")),
  h("small", null, "A listener, a job or a task"),
], () => facts({ Error: h("span.failure", null, trace.error) }));

const idLink = (uuid) => h("button.id-link", { title: "Show in Stored IDs", onclick: () => showStored(uuid) }, h("code", null, uuid));

function card(entry) {
  const { id, trace } = entry;
  if (!entry.type) return trace ? otherFailure(entry) : otherWork(entry);
  return disclosure(".card", id, [
    h("div.card-title", null, icon("chevron"), h("strong", null, label(entry)), trace?.cache_hit != null && cacheBadge(trace.cache_hit), outcome(entry)),
    h("small", null, `${kinds[entry.type]} · ${entry.user.username} · ${formatTime(entry.at, "T")}`),
  ], () => [
    trace && facts({
      Route: trace.route,
      ID: trace.uuid ? idLink(trace.uuid) : !trace.route && !isCommand(entry) && entry.name,
      Kind: trace.kind !== trace.route && trace.kind,
      Payload: trace.stored && h("code", null, trace.stored),
      Outcome: trace.outcome + (trace.auto_deferred ? ", deferred automatically" : ""),
      Error: trace.error && h("span.failure", null, trace.error),
    }),
    disclosure(".step", `${id}:payload`, [icon("chevron"), h("span", null, "Sent to the bot")], () => json("Interaction", entry.payload)),
    steps(entry),
  ]);
}

on("view", () => {
  cards.clear();
  fill(panel, empty);
});

on("interactions", ({ changed = [], removed = [] }) => keepingFocus(() => {
  for (const id of removed) {
    cards.get(id)?.remove();
    cards.delete(id);
  }
  for (const entry of changed) {
    const node = card(entry);
    if (cards.has(entry.id)) cards.get(entry.id).replaceWith(node);
    else panel.prepend(node);
    cards.set(entry.id, node);
  }
  if (cards.size) empty.remove();
}));

on("violations", (violations) => fill(byId("violations"), violations.toReversed().map(({ Kind: kind, Detail: detail }) =>
  h("div.card", null, failure(kind), h("code", null, detail)))));
