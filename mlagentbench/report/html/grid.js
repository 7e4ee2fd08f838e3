const SQUARES_AT_A_TIME = 1500;
const MOST_UPRIGHT_NAMES = 6;
const [grid, form, more, shown, paired] = ["grid", "filters", "more", "shown", "paired"].map((id) =>
  document.getElementById(id),
);
let [applied, columns, matching] = [null, [], []];

function passRate(cells) {
  const graded = (cells ?? []).map(verdictIn).filter((verdict) => verdict === "pass" || verdict === "fail");
  return graded.filter((verdict) => verdict === "pass").length / graded.length;
}

function taskMatches(task, pair) {
  const rate = passRate(columns.filter((run) => applied.arm || !index.runs[run].control).flatMap((run) => task.runs[run] ?? []));
  const kinds = { differ: rate > 0 && rate < 1, unsolved: rate === 0 };
  const gain = pair && !pair.other_requests.includes(task.id) && passRate(task.runs[columns[1]]) - passRate(task.runs[columns[0]]);
  const changes = { gained: gain > 0, lost: gain < 0 };
  const named = `${task.id} ${task.repo}`.toLowerCase().includes(applied.search.trim().toLowerCase());
  return named && (kinds[applied.tasks] ?? true) && (changes[applied.change] ?? true);
}

function episodeMatches(cell) {
  const [outcome, cause] = cell.split(" ");
  return [[applied.verdict, verdictIn(cell)], [applied.label, outcome], [applied.cause, cause]].every(
    ([wanted, found]) => !wanted || wanted === found,
  );
}

// For each column, the numbers of the task's attempts that match.
function attemptsOf(task) {
  return columns.map((run) => (task.runs[run] ?? []).flatMap((cell, number) => (episodeMatches(cell) ? number + 1 : [])));
}

// The first attempts whose verdicts differ, if there are any.
function sideBySide(task) {
  const [left, right] = columns.map((run) =>
    (task.runs[run] ?? []).flatMap((cell, number) => (cell ? { cell, arm: index.runs[run].name, task: task.id, attempt: number + 1 } : [])),
  );
  const pairs = left.flatMap((one) => right.map((other) => [one, other]));
  const [episode, beside] = pairs.find(([one, other]) => verdictIn(one.cell) !== verdictIn(other.cell)) ?? pairs[0] ?? [];
  return episode && element("a", { class: "both", href: address({ filters: applied, episode, beside }) }, "side by side");
}

function rowOf([task, attempts]) {
  const cells = columns.map((run, column) =>
    element("td", {}, attempts[column].map((attempt) => square(run, task, attempt, (episode) => ({ filters: applied, episode })))),
  );
  const both = applied.arm && columns.length === 2 && element("td", {}, sideBySide(task));
  return element("tr", {}, element("th", { scope: "row" }, task.id), cells, both);
}

function extend() {
  const [body] = grid.tBodies;
  let [next, squares] = [body.childElementCount, 0];
  for (; next < matching.length && squares < SQUARES_AT_A_TIME; next += 1) {
    body.append(rowOf(matching[next]));
    squares += matching[next][1].flat().length;
  }
  more.hidden = next === matching.length;
  shown.textContent = more.hidden ? "" : `${next} of ${matching.length} tasks shown.`;
}

function showPair() {
  const [a, b] = columns;
  const pair = applied.arm && columns.length === 2 && (index.pairs[`${a}/${b}`] ?? { other_requests: [] });
  form.change.disabled = !pair;
  form.versus.disabled = !applied.arm;
  const said = pair && (pair.said ?? "This page has no test for these two. The compare command says why, or makes one.");
  paired.replaceChildren(element("span", {}, said));
  return pair;
}

// Returns what the filters name that the report doesn't have.
function showGrid(filters) {
  const lost = [];
  for (const name of FILTERS) {
    if (form[name].value !== filters[name]) form[name].value = filters[name];
    if (form[name].value !== filters[name]) {
      lost.push(`${name === "versus" ? "arm" : name} "${filters[name]}"`);
      form[name].value = filters[name] = "";
    }
  }
  if (!filters.arm || filters.versus === filters.arm) form.versus.value = filters.versus = "";
  if (!filters.versus) form.change.value = filters.change = "";
  if (JSON.stringify(filters) === JSON.stringify(applied)) return lost;
  applied = filters;
  columns = filters.arm ? [filters.arm, filters.versus].filter(Boolean).map(placeOf) : [...index.runs.keys()];
  const pair = showPair();
  matching = index.tasks.filter((task) => taskMatches(task, pair)).map((task) => [task, attemptsOf(task)]);
  matching = matching.filter(([, attempts]) => attempts.flat().length);
  const headings = columns.map((run) =>
    element("th", {}, element("span", { class: "name" }, element("span", { class: "place" }, run + 1), " ", index.runs[run].title)),
  );
  const head = element("tr", {}, element("th", {}, "Task"), headings, pair && element("th", {}));
  grid.replaceChildren(element("thead", {}, head), element("tbody", {}));
  grid.classList.toggle("many", columns.length > MOST_UPRIGHT_NAMES);
  const episodes = matching.reduce((sum, [, attempts]) => sum + attempts.flat().length, 0);
  const all = index.tasks.reduce((sum, task) => sum + task.runs.flat().filter((cell) => cell !== null).length, 0);
  document.getElementById("count").textContent = `${episodes} of ${counted(all, "episode")}, in ${counted(matching.length, "task")}.`;
  extend();
  return lost;
}

function showFilters() {
  document.getElementById("tasks").scrollIntoView();
  form.arm.focus({ preventScroll: true });
}

form.addEventListener("input", (event) => {
  const filters = Object.fromEntries(FILTERS.map((name) => [name, form[name].value]));
  go(address({ filters }), event.target === form.search && Boolean(applied.search));
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", extend);
