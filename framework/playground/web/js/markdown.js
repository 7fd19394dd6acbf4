// Discord's markdown. It is not CommonMark: every line break counts, __this__ underlines, a code
// fence may open mid-line, and there is no HTML, no entity and no indented code.

import { h, handleKey, link } from "./dom.js";
import { channelMention, emoji, mention, roleMention, timestamp, userMention } from "./tags.js";

const maxDepth = 12;

const wrap = (tag) => (match, inner) => h(tag, null, inner(match[1]));

// Each rule is a sticky pattern and a builder that takes the match and a parser for nested text.
const inlineRules = [
  [/\\([^\p{L}\p{N}\s])/uy, (m) => m[1]],
  [/¯\\_\(ツ\)_\/¯/y, (m) => m[0]],
  [/```(?:[\w+.#-]+\n)?([^]+?)```\n?/y, (m) => h("pre", null, h("code", null, m[1].replace(/^\n|\n$/g, "")))],
  [/``([^]+?)``(?!`)|`([^`]+)`/y, (m) => h("code", null, m[1] ?? m[2])],
  [/\|\|([^]+?)\|\|/y, (m, inner) => spoiler("span", inner(m[1]))],
  [/\*\*((?:\\[^]|[^\\])+?)\*\*(?!\*)/y, wrap("strong")],
  [/__((?:\\[^]|[^\\])+?)__(?!_)/y, wrap("u")],
  [/\*(?=\S)((?:\*\*|\\[^]|[^\\*])+?)(?<=\S)\*(?!\*)/y, wrap("em")],
  [/(?<![\p{L}\p{N}])_((?:__|\\[^]|[^\\_])+?)_(?![\p{L}\p{N}_])/uy, wrap("em")],
  [/~~([^]+?)~~/y, wrap("s")],
  [/\[([^[\]]+)\]\(<?(https?:\/\/(?:[^\s<>()]|\([^\s()]*\))+)>?(?: "[^"]*")?\)/y, (m, inner) => link(m[2], "", inner(m[1]))],
  [/<(https?:\/\/[^\s<>]+)>/y, (m) => link(m[1], "", m[1])],
  [/https:\/\/discord\.com\/channels\/(?:\d+|@me)\/(\d+)(?:\/(\d+))?/y, (m) => channelMention(m[1], m[2])],
  [/https?:\/\/[^\s<]*[^\s<.,:;"')\]]/y, (m) => link(m[0], "", m[0])],
  [/<@!?(\d+)>/y, (m) => userMention(m[1])],
  [/<@&(\d+)>/y, (m) => roleMention(m[1])],
  [/<#(\d+)>/y, (m) => channelMention(m[1])],
  [/<(\/[^:<>\n]+):\d+>/y, (m) => mention(m[1])],
  [/@everyone|@here/y, (m) => mention(m[0])],
  [/<t:(-?\d{1,12})(?::([tTdDfFsSR]))?>/y, (m) => timestamp(new Date(m[1] * 1000), m[2] ?? "f")],
  [/<a?:(\w+):(\d+)>/y, (m) => emoji({ name: m[1], id: m[2] })],
];

// These apply only at the start of a line.
const lineRules = [
  [/(#{1,3}) +([^\n]+)\n?/y, (m, inner) => heading(m[1].length, inner(m[2]))],
  [/-# +([^\n]+)\n?/y, wrap("small")],
  [/(?: *(?:[-*]|\d{1,9}\.) [^\n]+(?:\n|$))+/y, (m, inner) => list(m[0], inner)],
  ...inlineRules,
];

// Quotes do not nest.
const quote = (text) => h("blockquote", null, parse(text, lineRules, 1));
const topRules = [
  [/>>> ([^]*)/y, (m) => quote(m[1])],
  [/(?:> [^\n]*(?:\n|$))+/y, (m) => quote(m[0].replace(/(?<=^|\n)> /g, ""))],
  ...lineRules,
];

// Text up to the next character that could begin a rule.
const plain = /\n|[^][^\n\\`|*_~[<@h¯]*/y;

function matchAt(pattern, text, at) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function parse(text, rulesAtLineStart, depth) {
  if (depth > maxDepth) return [text];
  const inner = (nested) => parse(nested, inlineRules, depth + 1);
  const nodes = [];
  for (let at = 0; at < text.length; ) {
    // The longest match wins, which is how ***a** b* comes out as bold inside italic.
    let best, build;
    for (const [pattern, builder] of at === 0 || text[at - 1] === "\n" ? rulesAtLineStart : inlineRules) {
      const match = matchAt(pattern, text, at);
      if (match && match[0].length > (best?.[0].length ?? 0)) [best, build] = [match, builder];
    }
    const [source] = best ?? matchAt(plain, text, at);
    const node = best ? build(best, inner) : source;
    if (typeof node === "string" && typeof nodes.at(-1) === "string") nodes[nodes.length - 1] += node;
    else nodes.push(node);
    at += source.length;
  }
  return nodes;
}

// The page's own headings take levels 1 and 2.
const heading = (level, children) => h(`h${level + 2}`, null, children);

function list(text, inner) {
  const open = [];
  for (const [, { length: indent }, marker, item] of text.matchAll(/( *)(\S+) +([^\n]*)/g)) {
    while (open.length > 1 && indent < open.at(-1).indent) open.pop();
    if (!open.length || (indent > open.at(-1).indent && open.length < maxDepth)) {
      const node = /\d/.test(marker) ? h("ol", { start: parseInt(marker, 10) }) : h("ul");
      open.at(-1)?.node.lastChild.append(node);
      open.push({ indent, node });
    }
    open.at(-1).node.append(h("li", null, inner(item)));
  }
  return open[0].node;
}

/** Hides its children until it is clicked. */
export function spoiler(tag, children) {
  const hidden = h(tag, { inert: true }, children);
  const control = { role: "button", tabindex: "0", "aria-label": "Spoiler" };
  const reveal = () => {
    hidden.inert = false;
    for (const name of Object.keys(control)) node.removeAttribute(name);
  };
  const onkeydown = (event) => hidden.inert && handleKey(event, { Enter: reveal, " ": reveal });
  const node = h(`${tag}.spoiler`, { ...control, onclick: reveal, onkeydown }, hidden);
  return node;
}

export const markdown = (text) => text && h("div.markdown", null, parse(text, topRules, 0));

/** For titles and names, which take no headings, lists or quotes. */
export const inlineMarkdown = (text) => h("span.markdown", null, parse(text, inlineRules, 0));
