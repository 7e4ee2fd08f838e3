const SQUARES_AT_A_TIME = 1500;
const MOST_NAMED_COLUMNS = 6;
const [grid, search, show, more, shown] = ["grid", "search", "show", "more", "shown"].map((id) =>
  document.getElementById(id),
);
let matching = [];

function matches(task) {
  const outcomes = task.runs.flat().filter(Boolean);
  const passes = outcomes.filter((outcome) => outcome === "pass").length;
  const graded = outcomes.filter((outcome) => !["error", "not_runnable", "no_verdict"].includes(outcome)).length;
  const wanted = { all: true, differ: passes > 0 && passes < graded, unsolved: passes === 0 };
  const named = `${task.id} ${task.repo}`.toLowerCase().includes(search.value.trim().toLowerCase());
  return named && (wanted[show.value] ?? outcomes.includes(show.value));
}

function rowOf(task) {
  const cells = task.runs.map((attempts, run) =>
    element("td", {}, attempts?.map((outcome, number) => square(run + 1, task.id, number + 1, outcome))),
  );
  return element("tr", {}, element("th", { scope: "row" }, task.id), cells);
}

function extend() {
  const [body] = grid.tBodies;
  let [next, squares] = [body.childElementCount, 0];
  for (; next < matching.length && squares < SQUARES_AT_A_TIME; next += 1) {
    body.append(rowOf(matching[next]));
    squares += matching[next].runs.flat().length;
  }
  more.hidden = next === matching.length;
  shown.textContent = next === index.tasks.length ? "" : `${next} of ${index.tasks.length} tasks shown.`;
}

function filter() {
  const headings = index.runs.map((title, run) =>
    element("th", { title }, element("span", { class: "place" }, run + 1), " ", element("span", { class: "name" }, title)),
  );
  const head = element("thead", {}, element("tr", {}, element("th", {}, "Task"), headings));
  grid.replaceChildren(head, element("tbody", {}));
  matching = index.tasks.filter(matches);
  extend();
}

grid.classList.toggle("numbered", index.runs.length > MOST_NAMED_COLUMNS);
search.addEventListener("input", filter);
show.addEventListener("change", filter);
more.addEventListener("click", extend);
filter();
