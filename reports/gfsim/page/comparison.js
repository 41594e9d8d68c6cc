// The filters of the published tables. A table stays if one of its cells has the verdict.
function showComparison() {
  for (const select of $$("#comparison select")) {
    select.value = link.get(select.id) ?? "";
    if (select.selectedIndex < 0) select.value = "";
  }
  const [paper, verdict] = [$("#paper").value, $("#verdict").value];
  const fits = (node) => !verdict || node.dataset.verdicts.split(" ").includes(verdict);
  for (const node of $$("#comparison [data-verdicts]")) {
    if (node.matches(".pair")) node.classList.toggle("faint", !fits(node));
    else node.hidden = !fits(node) || Boolean(paper && node.dataset.paper && node.dataset.paper !== paper);
  }
  if (paper || verdict) for (const table of $$("details.published")) table.open = true;
  const shown = $$("#comparison .paper:not([hidden]) .cell").filter(fits).length;
  $("#cell-count").textContent = `${shown.toLocaleString("en")} cell${shown === 1 ? "" : "s"}`;
}

for (const select of $$("#comparison select")) {
  select.onchange = () => {
    link.set({ [select.id]: select.value });
    showComparison();
  };
}
for (const button of $$("#comparison button[data-verdict]")) {
  button.onclick = () => {
    link.set({ paper: button.dataset.paper, verdict: button.dataset.verdict });
    showComparison();
    $("#paper").parentNode.scrollIntoView();
  };
}
addEventListener("hashchange", showComparison);
showComparison();
