// Names, colours and avatars of users.

import { cssColor, h } from "./dom.js";
import { findMember, findRole } from "./state.js";

export const displayName = (user) => findMember(user.id)?.nick || user.username;

/** A member's roles, highest first. */
export const rolesOf = (userId) =>
  (findMember(userId)?.roles ?? []).map(findRole).filter(Boolean).sort((a, b) => b.position - a.position);

export const roleColor = (role) => (role?.color ? cssColor(role.color) : null);

export const nameColor = (userId) => roleColor(rolesOf(userId).find((role) => role.color));

export function avatar(user) {
  if (user.bot) return h("img.avatar", { src: "icon.svg", alt: "" });
  const letters = [...displayName(user)];
  const hue = letters.reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0);
  return h("span.avatar", { "--hue": hue, "aria-hidden": "true" }, letters[0]?.toUpperCase());
}

export const appTag = (user) => user.bot && h("span.app-tag", null, "APP");

export const roleDot = (role) => h("span.role-dot", { "--color": roleColor(role) });
