"use strict";

const index = JSON.parse(document.getElementById("index").textContent);

const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const OUTCOMES = {
  pass: ["✓", "solved"],
  fail: ["✗", "failed"],
  error: ["!", "infrastructure error"],
  not_runnable: ["–", "not runnable"],
  no_verdict: ["–", "this rule doesn't apply"],
  "": ["", "not run"],
};

// The only way that text gets into the page, and it is always as a text node.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) made.append(child);
    else if (child || child === 0) {
      made.append(String(child).replaceAll("\r\n", "\n").replace(UNSAFE, "\ufffd"));
    }
  }
  return made;
}

function address(run, task, attempt) {
  return `#episode/${run}/${encodeURIComponent(task)}/${attempt}`;
}

function square(run, task, attempt, outcome) {
  const [sign, meaning] = OUTCOMES[outcome] ?? [outcome, `${outcome} ${index.labels[outcome]}`];
  const title = `${index.runs[run - 1]}, ${task}, attempt ${attempt}: ${meaning}`;
  const attributes = { class: `square ${outcome || "missing"}`, title, "aria-label": title };
  if (!outcome) return element("span", attributes);
  return element("a", { ...attributes, href: address(run, task, attempt) }, sign);
}
