// The inputs of a modal.

import { uploadProblem } from "./api.js";
import { h, uniqueId } from "./dom.js";
import { markdown } from "./markdown.js";
import { countProblem, defaultValues, isSelect, select } from "./select.js";

// A control is {node, note, isEmpty(), problem(), read()}, where read gives {value} or {files}.
const controls = { 4: textInput, 19: fileUpload, 21: choiceGroup, 22: choiceGroup, 23: checkbox };

/** Draws a modal's top-level component. One that takes input also gets check, focus and read. */
export function modalField(outer) {
  if (outer.type === 10) return { node: markdown(outer.content) };
  const data = outer.component ?? outer;
  const required = data.type !== 23 && data.required !== false;
  const [id, labelId, errorId] = [uniqueId(), uniqueId(), uniqueId()];
  const build = isSelect(data) ? selectInput : controls[data.type];
  const control = build(data, { id, "aria-labelledby": labelId, "aria-describedby": errorId, "aria-required": String(required) });
  const error = h("p.failure", { id: errorId });

  function check() {
    error.textContent = control.isEmpty() ? (required ? "This field is required." : "") : control.problem();
    control.node.ariaInvalid = String(Boolean(error.textContent));
    return !error.textContent;
  }

  return {
    node: h("div.field", { oninput: () => error.textContent && check() },
      h("label.field-label", { id: labelId, for: id, "data-required": required }, outer.label),
      outer.description && h("small", null, outer.description),
      control.node,
      h("div.field-notes", null, error, control.note)),
    focus: () => (control.node.querySelector(":checked") ?? control.node.querySelector("input") ?? control.node).focus(),
    check,
    read: () => ({ name: data.custom_id, ...control.read() }),
  };
}

// There is no maxlength, which would cut a paste without a word and count an emoji as two.
function textInput(data, attributes) {
  const max = data.max_length || 4000;
  const node = h(data.style === 2 ? "textarea.input" : "input.input", {
    ...attributes,
    rows: data.style === 2 && 4,
    placeholder: data.placeholder,
    oninput: count,
  });
  const note = h("small.counter");
  const length = () => [...node.value].length;
  const isEmpty = () => node.value.trim() === "";

  function count() {
    note.textContent = `${length()} / ${max}`;
    note.hidden = data.style !== 2 && length() < max * 0.8;
    note.toggleAttribute("data-over", length() > max);
  }

  function problem() {
    if (length() < data.min_length) return `Use at least ${data.min_length} characters.`;
    return length() > max ? `Use at most ${max} characters; this has ${length()}.` : "";
  }

  node.value = data.value ?? "";
  count();
  return { node, note, isEmpty, problem, read: () => ({ value: isEmpty() ? "" : node.value }) };
}

function selectInput(data, attributes) {
  let values = defaultValues(data);
  const onChange = (next) => {
    values = next;
    node.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const node = select(data, values, onChange, attributes);
  return {
    node,
    isEmpty: () => values.length === 0,
    problem: () => countProblem(values.length, data.min_values ?? 1, data.max_values ?? 1),
    read: () => ({ value: values }),
  };
}

function fileUpload(data, attributes) {
  const max = data.max_values ?? 1;
  const node = h("input.input", { ...attributes, type: "file", multiple: max > 1 });
  return {
    node,
    isEmpty: () => node.files.length === 0,
    problem: () => [...node.files].map(uploadProblem).find(Boolean) ?? countProblem(node.files.length, data.min_values ?? 1, max),
    read: () => ({ files: [...node.files] }),
  };
}

function choiceGroup(data, attributes) {
  const single = data.type === 21;
  const name = uniqueId();
  const node = h("div.choices", { ...attributes, role: single ? "radiogroup" : "group" },
    data.options.map((option) =>
      h("label.choice", null,
        h("input", { type: single ? "radio" : "checkbox", name, value: option.value, checked: option.default }),
        h("span", null, option.label, option.description && h("small", null, option.description)))));
  const values = () => [...node.querySelectorAll(":checked")].map((input) => input.value);
  return {
    node,
    isEmpty: () => values().length === 0,
    problem: () => countProblem(values().length, data.min_values ?? 1, data.max_values ?? data.options.length),
    read: () => ({ value: values() }),
  };
}

function checkbox(data, attributes) {
  const node = h("input", { ...attributes, type: "checkbox", checked: data.default });
  return { node, isEmpty: () => false, problem: () => "", read: () => ({ value: node.checked }) };
}
