async function unpack(text) {
  if (text.startsWith("{")) return JSON.parse(text);
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function dollars(amount) {
  if (amount === null) return "cost unknown";
  return `$${amount.toFixed(amount === 0 || amount >= 1 ? 2 : amount < 0.001 ? 6 : 4)}`;
}

function code(text, kind = "") {
  return element("pre", { class: kind, tabindex: 0 }, text);
}

function folded(title, text) {
  return text && element("details", {}, element("summary", {}, title), code(text));
}

function part(title, ...children) {
  return element("section", {}, element("h3", {}, title), children);
}

function verdictOf(result, mixed) {
  const graded = result.status === "graded";
  let headline = result.status === "error" ? "Infrastructure error" : "Not runnable";
  const [strict, passed] = [index.protocol === "strict", result.protocols?.[index.protocol]];
  const strictly = result.success ? `Solved (${result.strength})` : `Failed: ${result.label}, ${index.labels[result.label]}`;
  const meaning = index.meanings[result.success ? result.strength : result.label];
  if (graded) {
    headline = strict ? strictly : `${{ true: "Solved", false: "Failed" }[passed] ?? "No verdict"} under ${index.protocol}`;
  }
  const seconds = Object.values(result.seconds).reduce((sum, each) => sum + each);
  const facts = [
    dollars(result.cost_usd),
    counted(result.steps, "step"),
    `${seconds.toFixed(1)} s`,
    result.cause && `cause: ${result.cause}`,
    result.score != null && `score ${result.score}`,
    result.ended_by && `ended by ${result.ended_by}`,
    mixed && `configuration ${result.configuration}`,
    result.chosen_repo && `chose ${result.chosen_repo}`,
    ...Object.entries(result.protocols ?? {}).map(
      ([name, passed]) => passed !== null && `${name}: ${passed ? "pass" : "fail"}`,
    ),
  ];
  return element(
    "div",
    { class: `verdict ${{ true: "good", false: "bad" }[passed] ?? "late"}` },
    element("strong", {}, headline),
    result.reason && element("p", {}, !strict && `The strict rule ${result.success ? "passes" : "fails"} it: `, result.reason),
    meaning && element("p", { class: "muted" }, `${result.success ? result.strength : result.label}: ${meaning}`),
    result.error && code(result.error),
    result.crash && code(result.crash),
    element("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
  );
}

function checksOf(result) {
  const marks = { true: ["yes", "✓"], false: ["no", "✗"], null: ["muted", "not checked"] };
  const rows = result.checks.map((check) => {
    const [kind, sign] = marks[check.passed];
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, element("b", { class: kind }, sign), ` ${check.kind} ${check.name}`),
      element("td", { "data-name": "Expected" }, check.expected),
      element("td", { "data-name": "Observed", class: kind === "no" ? kind : "" }, check.observed),
    );
  });
  const headings = ["Check", "Expected", "Observed"].map((name) => element("th", {}, name));
  const head = element("thead", {}, element("tr", {}, headings));
  return part(
    `The strict rule's checks (${result.checks_source})`,
    element("table", { class: "checks cards" }, head, element("tbody", {}, rows)),
    result.patches.map((patch) => element("p", { class: "muted" }, `Changed code: ${patch}`)),
  );
}

function actionOf(action) {
  const status = action.timed_out ? "timed out" : action.exit_code && `exit code ${action.exit_code}`;
  return [
    element("p", { class: "tool" }, action.tool, status ? element("span", { class: "no" }, ` · ${status}`) : ""),
    action.code && code(action.code, "action"),
    action.seen && code(action.seen, "seen"),
  ];
}

function stepOf(step, number) {
  const [cost, read, written] = step.call ?? [];
  const bill = step.call && `${dollars(cost)} · ${read.toLocaleString("en")} tokens in, ${written.toLocaleString("en")} out`;
  return element(
    "li",
    {},
    element("div", { class: "heading" }, element("b", {}, step.actions[0]?.tool === "finish" ? "End" : number + 1), element("span", { class: "muted" }, bill)),
    folded("Sent to the model", step.sent),
    folded("Reasoning", step.reasoning),
    step.said && element("p", { class: "said" }, step.said),
    step.actions.map(actionOf),
  );
}

function diffOf(text) {
  const kinds = [[/^(\+\+\+|---|Files) /, "file"], [/^\+/, "added"], [/^-/, "removed"], [/^@@/, "muted"]];
  const lines = text.split(/(?<=\n)/).map((line) => {
    const kind = kinds.find(([pattern]) => pattern.test(line));
    return kind ? element("span", { class: kind[1] }, line) : line;
  });
  return code(lines, "diff");
}

function bodyOf({ result, prompt, steps, script, log, diff, output, mixed }) {
  const notes = Object.keys(result.notes).length ? JSON.stringify(result.notes, null, 2) : "";
  const request = /^# Request\s+([^]*?)\n# What to do$/m.exec(prompt)?.[1] ?? prompt;
  return [
    verdictOf(result, mixed),
    !prompt && !steps.length ? element("p", {}, "The run holds no trajectory for this episode.") : "",
    prompt && part("Request", element("p", { class: "said" }, request.trim()), request !== prompt && folded("The whole prompt", prompt)),
    result.checks?.length ? checksOf(result) : "",
    script && part("run.sh", code(script, "action"), folded("Its output in grading", log)),
    steps.length ? part("What the agent did", element("ol", { class: "steps" }, steps.map(stepOf))) : "",
    diff && part("Changes to the repository", diffOf(diff)),
    folded("The agent's own output", output),
    folded("The agent's notes", notes),
  ];
}
