// The page's address holds all of its state, so a link shows what its sender saw:
// #episode/ARM/TASK/ATTEMPT?FILTERS, where either part may be missing.
const FILTERS = ["search", "tasks", "arm", "versus", "change", "verdict", "label", "cause"];

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function readAddress(hash = location.hash) {
  const [path, query] = hash.slice(1).split("?");
  const [kind, arm, task, attempt] = path.split("/").map(decoded);
  const given = new URLSearchParams(query);
  const filters = Object.fromEntries(FILTERS.map((name) => [name, given.get(name) ?? ""]));
  const episode = kind === "episode" ? { arm, task, attempt } : null;
  const beside = given.has("beside") ? { arm: given.get("beside"), task, attempt: given.get("attempt") } : null;
  return { filters, episode, beside };
}

function address({ filters, episode, beside }) {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value));
  if (beside) {
    query.set("beside", beside.arm);
    query.set("attempt", beside.attempt);
  }
  const path = episode && ["episode", episode.arm, episode.task, episode.attempt].map(encodeURIComponent).join("/");
  return `#${path ?? ""}${`${query}` && "?"}${query}`;
}

// An open panel is one entry in the history, however many episodes it has shown.
function go(hash, replace = false) {
  const [before, after] = [readAddress().episode, readAddress(hash).episode];
  if (replace || (before && after)) history.replaceState(after && history.state, "", hash);
  else if (hash !== location.hash) history.pushState(after && { opened: true }, "", hash);
  follow();
}

function follow() {
  const state = readAddress();
  const lost = [...showGrid(state.filters), ...showEpisodes(state)];
  const notice = document.getElementById("notice");
  notice.hidden = !lost.length;
  notice.replaceChildren(element("span", {}, `This link leads nowhere: the report has no ${lost.join(", and no ")}.`));
  if (lost.length) notice.scrollIntoView();
}
