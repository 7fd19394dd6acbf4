// Requests to the server, made as the acting user in the open channel.

import { state } from "./state.js";
import { toastError } from "./toast.js";

export async function post(action, body = {}) {
  const response = await fetch(`api/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ user: state.userId, channel: state.channelId, ...body }),
  }).catch((cause) => {
    throw new Error("The playground is not running.", { cause });
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/** Posts, and shows a refusal in a toast. */
export const attempt = (action, body) => post(action, body).catch(toastError);

const maxUpload = 20 * 1024 * 1024;

/** Says why Discord would refuse a file, or nothing. */
export const uploadProblem = (file) => (file.size > maxUpload ? `${file.name} is larger than 20 MB.` : "");

export const encodeFile = (file) =>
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
