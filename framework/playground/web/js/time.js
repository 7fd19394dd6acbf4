// Times as Discord writes them, on the playground's clock.

import { state } from "./state.js";

export const now = () => new Date(Date.now() + state.bot.skipped_hours * 3600000);

const format = (options) => new Intl.DateTimeFormat(undefined, options).format;

const styles = {
  t: format({ timeStyle: "short" }),
  T: format({ timeStyle: "medium" }),
  d: format({ dateStyle: "short" }),
  D: format({ dateStyle: "long" }),
  f: format({ dateStyle: "long", timeStyle: "short" }),
  F: format({ dateStyle: "full", timeStyle: "short" }),
  s: format({ dateStyle: "short", timeStyle: "short" }),
  S: format({ dateStyle: "short", timeStyle: "medium" }),
  R: relative,
};

/** Formats a date in one of the styles of Discord's <t:seconds:style> markup. */
export const formatTime = (date, style) => styles[style](new Date(date));

const units = [["year", 31536000], ["month", 2592000], ["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
const relativeFormat = new Intl.RelativeTimeFormat(undefined, { numeric: "auto" });

function relative(date) {
  const seconds = (date - now()) / 1000;
  const [unit, size] = units.find(([, size]) => Math.abs(seconds) >= size) ?? units.at(-1);
  return relativeFormat.format(Math.round(seconds / size), unit);
}

export const sameDay = (a, b) => new Date(a).toDateString() === new Date(b).toDateString();

/** The time beside a message: the date is added unless it is today. */
export const stamp = (date) => formatTime(date, sameDay(date, now()) ? "t" : "s");

export function refreshRelativeTimes() {
  for (const node of document.querySelectorAll("time[data-style=R]")) {
    node.textContent = formatTime(node.dateTime, "R");
  }
}
