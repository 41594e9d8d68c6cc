// The table of designs.
const PAGE_ROWS = 200;

function headCell(name, isNumber) {
  const title = { design: "Design", standing: "Standing", constant_time: "Constant time" }[name] ?? titles.get(name);
  const [, label, unit] = title.match(/^(.*?)(?: \(([^()]*)\))?$/);
  return element("th", { className: isNumber ? "number" : "" }, label, element("small", {}, unit ?? ""));
}

function listColumns(group) {
  const differs = (name) => group.points.some((point) => point[name] !== group.points[0][name]);
  const brief = [...group.headline, ...["stages"].filter(differs), ...limits().map(({ name }) => name)];
  const all = link.get("columns") === "all" ? [...group.results, ...group.varying] : [];
  const numbers = [...new Set([...brief, ...all])].filter((name) => group.measures.includes(name));
  const isUsual = group.points.every((point) => point.constant_time !== false) && !differs("constant_time");
  return isUsual ? numbers : [...numbers, "constant_time"];
}

const timingText = (point) => ({ true: "yes", false: "no" })[point.constant_time] ?? "not shown";

function listRow(group, point, columns, onPick) {
  const range = element("small", { className: "varies" }, `latency varies: ${point.latency_range}`);
  const row = element("tr", { onclick: () => onPick(point.design, $("button", row)) },
    element("td", { className: "design" },
      element("button", { className: "pick" }, point.design),
      point[OWN] ? element("span", { className: "badge own" }, "imported") : "",
      varies(point) ? range : ""),
    element("td", { className: "choice" }, point.picks || STANDINGS[point.standing]),
    ...columns.map((name) => element("td", { className: "number" },
      name === "constant_time" ? timingText(point) : figureOf(group, point, name))));
  row.dataset.design = point.design;
  return row;
}

function markSelectedRow() {
  const selected = link.get("design");
  for (const row of $$("#table tbody tr")) row.classList.toggle("selected", row.dataset.design === selected);
}

// With "Front only", the user's own designs stay.
function drawList(group, points, onPick) {
  const columns = listColumns(group);
  const names = ["design", "standing", ...columns];
  const frontOnly = link.get("rows") !== "all";
  const rows = points.filter((point) => !frontOnly || point.standing === "front" || point[OWN]);
  const body = element("tbody");
  const sortedBy = () => (names.includes(link.get("sort")) ? link.get("sort") : group.x);

  function showMore() {
    const more = rows.slice(body.rows.length, body.rows.length + PAGE_ROWS);
    body.append(...more.map((point) => listRow(group, point, columns, onPick)));
    $("#more").hidden = body.rows.length === rows.length;
    markSelectedRow();
  }
  function sort() {
    const [name, descending] = [sortedBy(), link.get("order") === "down"];
    rows.sort((a, b) => compareValues(a[name] ?? null, b[name] ?? null, descending));
    body.replaceChildren();
    showMore();
  }

  const heads = names.map((name) => {
    const head = headCell(name, columns.includes(name));
    if (name === sortedBy()) head.ariaSort = link.get("order") === "down" ? "descending" : "ascending";
    sortOnClick(head, (descending) => {
      link.set({ sort: name, order: descending && "down" });
      sort();
    });
    return head;
  });
  $("#table").replaceChildren(element("thead", {}, element("tr", {}, ...heads)), body);
  $("#row-count").textContent = count(rows.length, "design");
  $("#more").onclick = showMore;
  sort();
}
