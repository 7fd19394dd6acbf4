// Requests to the server, made as the acting user in the open channel.

import { state } from "./state.js";

export async function post(action, body = {}) {
  const response = await fetch(`api/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ user: state.userId, channel: state.channelId, ...body }),
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

const maxUpload = 10 * 1024 * 1024;

/** Says why Discord would refuse a file, or nothing. */
export const uploadProblem = (file) => (file.size > maxUpload ? `${file.name} is larger than 10 MB.` : "");

const encodeFile = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(",").at(-1) });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** Turns a list of {name, value} and {name, files} into the form that the server takes. */
export async function encodeInputs(inputs) {
  const uploads = inputs.filter(({ files }) => files).map(async ({ name, files }) => [name, await Promise.all(files.map(encodeFile))]);
  return {
    values: Object.fromEntries(inputs.filter(({ files }) => !files).map(({ name, value }) => [name, value])),
    files: Object.fromEntries(await Promise.all(uploads)),
  };
}
