const dialog = document.getElementById("episode");
let [inPanel, pressedOutside] = [null, false];

function storedText({ arm, task, attempt }) {
  return document.getElementById(`episode/${placeOf(arm) + 1}/${task}/${attempt}`)?.textContent;
}

// One episode, under squares that lead to its arm's other attempts.
async function sideOf(state, side) {
  const { arm, task, attempt } = state[side];
  const [run, row] = [placeOf(arm), index.tasks.find((one) => one.id === task)];
  const near = row.runs[run].map((_, number) => square(run, row, number + 1, (other) => ({ ...state, [side]: other })));
  near[attempt - 1].setAttribute("aria-current", "true");
  const whose = element("p", { class: "whose" }, `${index.runs[run].title} · attempt ${attempt} `);
  if (near.length > 1) whose.append(...near.slice(Math.max(0, attempt - 6), +attempt + 5));
  return element("div", { class: "body" }, whose, bodyOf(await unpack(storedText(state[side]))));
}

function topOf(state) {
  const row = index.tasks.find((one) => one.id === state.episode.task);
  const options = index.runs.flatMap(({ name, title }, run) => {
    const attempt = (row.runs[run] ?? []).findIndex(Boolean) + 1;
    const value = address({ ...state, beside: { arm: name, attempt } });
    return attempt ? element("option", { value, ...(name === state.beside?.arm && { selected: "" }) }, `Beside ${title}`) : [];
  });
  const alone = element("option", { value: address({ ...state, beside: null }) }, "Beside no other");
  const beside = element("select", { id: "beside", "aria-label": "Another episode to read beside it" }, alone, options);
  beside.addEventListener("change", () => go(beside.value));
  const close = element("button", { id: "close", class: "button", autofocus: "" }, "Close");
  close.addEventListener("click", closePanel);
  return element("div", { class: "heading top" }, element("h2", { id: "episode-title" }, row.id), beside, close);
}

async function openPanel(state, hash) {
  const sides = await Promise.all(["episode", "beside"].filter((side) => state[side]).map((side) => sideOf(state, side)));
  if (hash !== location.hash) return;
  const focused = dialog.open && (document.activeElement.id || "close");
  dialog.classList.toggle("wide", sides.length > 1);
  dialog.replaceChildren(topOf(state), element("div", { class: "sides" }, sides));
  if (focused) document.getElementById(focused).focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
}

// Returns what the address names that the report doesn't have.
function showEpisodes(state) {
  const lost = [state.episode, state.beside].filter((one) => one && !storedText(one));
  const was = inPanel;
  inPanel = state.episode && !lost.length ? state : null;
  if (inPanel && !(was && address(was) === address(state))) openPanel(state, location.hash);
  if (!inPanel && dialog.open) {
    dialog.close();
    // The browser gives the focus back to what opened the panel, which is nothing if a link did.
    const own = was && address({ filters: applied, episode: was.episode });
    if (!grid.contains(document.activeElement)) {
      ([...grid.querySelectorAll("a")].find((link) => link.getAttribute("href") === own) ?? form.arm).focus();
    }
  }
  return lost.map(({ arm, task, attempt }) =>
    placeOf(arm) < 0 ? `arm "${arm}"` : `attempt ${attempt} by ${arm} at "${task}"`,
  );
}

function closePanel() {
  if (history.state?.opened) history.back();
  else go(address({ filters: applied }), true);
}

dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  if (event.cancelable) closePanel();
});
// A browser may close the panel on Escape without asking.
dialog.addEventListener("close", () => inPanel && !dialog.open && closePanel());
dialog.addEventListener("pointerdown", (event) => (pressedOutside = event.target === dialog));
dialog.addEventListener("click", (event) => pressedOutside && event.target === dialog && closePanel());
