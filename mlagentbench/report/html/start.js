// The charts' links hold a run's place, and perhaps an outcome.
for (const link of document.querySelectorAll("figure svg a")) {
  const [place, outcome] = link.href.baseVal.slice(1).split("/");
  const verdict = outcome && (outcome === "solved" ? "pass" : "fail");
  const filters = { arm: index.runs[place - 1].name, verdict, label: verdict === "fail" && outcome };
  link.removeAttribute("target");
  link.setAttribute("href", address({ filters }));
  link.setAttribute("aria-label", `Episodes of ${index.runs[place - 1].title} ${outcome ?? ""}`);
}

document.addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.getAttribute("href");
  if (!hash?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(hash);
  if (!readAddress(hash).episode) showFilters();
});
addEventListener("hashchange", follow);
addEventListener("popstate", follow);
follow();
if (location.hash.startsWith("#?")) showFilters();
