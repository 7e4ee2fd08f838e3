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

function counted(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

function placeOf(arm) {
  return index.runs.findIndex((run) => run.name === arm);
}

// A cell of the index is an outcome under the page's rule. A failure's is its label and its cause.
function verdictIn(cell) {
  return /^(E\d|fail)/.test(cell) ? "fail" : cell || "missing";
}

// `stateOf` gives the page's state once the square's episode is open.
function square(run, task, attempt, stateOf) {
  const [outcome, cause] = task.runs[run][attempt - 1].split(" ");
  const [sign, meaning] = OUTCOMES[outcome] ?? [outcome, `${outcome} ${index.labels[outcome]}`];
  const title = `${index.runs[run].title}, ${task.id}, attempt ${attempt}: ${meaning}${cause ? ` (${cause})` : ""}`;
  const attributes = { class: `square ${outcome || "missing"}`, title, "aria-label": title };
  if (!outcome) return element("span", attributes);
  const href = address(stateOf({ arm: index.runs[run].name, task: task.id, attempt }));
  return element("a", { ...attributes, href }, sign);
}
