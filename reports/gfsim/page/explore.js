// Draws one group at a time, from the chart templates and the points in #data.
const $ = (selector) => document.querySelector(selector);
const { titles, noRange, groupTitles, tickText, charts, groups } = JSON.parse($("#data").textContent);

const MOST_GROUP_BUTTONS = 10;
const MOST_SVG_POINTS = 1500;
const BAR_PIXELS = 21;
const PAGE_ROWS = 200;
const STANDINGS = { front: "on the front", dominated: "dominated", excluded: "outside constraints" };

let group, points, measures, order, rowLimit;
const views = new Map();
let drawing = Promise.resolve();

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const varies = (point) => point.latency_range !== noRange;

function formatNumber(value) {
  if (value === null) return "";
  const digits = Math.max(0, 3 - Math.floor(Math.log10(Math.abs(value))));
  const fraction = Number.isInteger(value) ? 0 : digits;
  return value.toLocaleString("en", {
    minimumFractionDigits: fraction,
    maximumFractionDigits: fraction,
  });
}

// Charts are drawn one after another, so that a slow one cannot overwrite its successor.
function draw(target, spec, rows, whenDrawn) {
  Object.assign(spec, { width: "container", autosize: "fit-x", datasets: { rows } });
  drawing = drawing.then(async () => {
    views.get(target)?.finalize();
    const renderer = rows.length > MOST_SVG_POINTS ? "canvas" : "svg";
    const { view } = await vegaEmbed(target, spec, { renderer, actions: false });
    views.set(target, view);
    whenDrawn?.(view);
  }).catch(console.error);
}

// Vega would read bus.width as a member of bus.
const encode = (name) => ({ field: name.replaceAll(".", "\\."), title: titles[name] });

// A template with real fields in place of x and y.
function fillIn(template, axes) {
  const spec = structuredClone(template);
  for (const [channel, field] of Object.entries(axes)) {
    Object.assign(spec.encoding[channel], encode(field));
  }
  for (const { name, encoding } of spec.layer.filter((layer) => layer.encoding?.tooltip)) {
    const shown = new Set([...(name === "pareto_published" ? [] : group.headline), ...Object.values(axes)]);
    const measure = encoding.tooltip.find(({ field }) => field === "y");
    encoding.tooltip = [
      ...encoding.tooltip.filter(({ type }) => type === "nominal"),
      ...[...shown].map((field) => ({ ...measure, ...encode(field) })),
    ];
  }
  return spec;
}

function archChannels(spec) {
  return spec.layer.flatMap(({ encoding }) => [encoding?.color, encoding?.shape]).filter(Boolean);
}

function describePareto(onObjectives, overlay) {
  const standing = (name) => points.filter((point) => point.standing === name).length;
  const varying = points.filter(varies).length;
  const sources = new Set(overlay.map((point) => `${point.source} (${point.technology})`));
  return [
    `Large points are the front: ${standing("front")} of ${count(group.count, "design")}.`,
    onObjectives ? "" : `It is the front in ${group.objectives.map((name) => titles[name]).join(", ")}.`,
    varying ? `The latency of ${count(varying, "design")} varies with the operands; the mean is drawn.` : "",
    standing("excluded") ? "Hollow points are outside the constraints." : "",
    sources.size ? `Stars are published in ${[...sources].join("; ")}.` : "",
  ].join(" ");
}

// The first axes on which this group's published points can stand.
function publishedAxes() {
  const pairs = [["area_um2", "time_ns"], ["luts", "time_ns"], ["flip_flops", "time_ns"],
    ["latency_cycles", "cpd_ns"], ["d", "latency_cycles"]];
  return pairs.find((pair) => pair.every((name) => measures.includes(name)) &&
    group.published.some((point) => pair.every((name) => name in point)));
}

function drawPareto() {
  const axes = { x: $("#x").value, y: $("#y").value };
  const spec = fillIn(charts.pareto, axes);
  for (const channel of archChannels(spec)) channel.legend.values = group.archs;
  const onAxes = (point) => point[axes.x] != null && point[axes.y] != null;
  const overlay = group.published.filter(onAxes);
  const rows = [...points.filter(onAxes), ...overlay];
  for (const [channel, field] of Object.entries(axes)) {
    const logarithmic = $("#log").checked && rows.every((row) => row[field] > 0);
    if (logarithmic) continue;
    Object.assign(spec.encoding[channel].scale, { type: "linear", zero: false });
    spec.encoding[channel].axis.labelExpr = tickText;
  }
  const onObjectives = group.staircase && axes.x === group.x && axes.y === group.y;
  spec.layer[0].mark.interpolate = group.staircase;
  // A layer is named after the rows that it draws, and Vega warns of one that has none.
  const present = new Set(rows.flatMap((row) => [row.standing, row.picks && "picks"]));
  present.add("designs");
  if (onObjectives && present.has("front")) present.add("staircase");
  spec.layer = spec.layer.filter(({ name }) => present.has(name.split("_")[1]));

  draw($("#pareto"), spec, rows, (view) => view.addEventListener("click", (_, item) => {
    if (!item?.datum?.command) return;
    Object.assign($("#chosen"), { textContent: item.datum.command, hidden: false });
  }));
  $("#pareto-note").textContent = describePareto(onObjectives, overlay);
  $("#show-published").hidden = overlay.length > 0 || !publishedAxes();
}

function drawDigitSize() {
  $("#digit-size").hidden = group.digitMeasures.length === 0;
  for (const key of document.querySelectorAll("[data-arch]")) {
    key.hidden = !group.archs.includes(key.dataset.arch);
  }
  [...$("#digit-size .panels").children].forEach((panel, index) => {
    const y = group.digitMeasures[index];
    panel.hidden = !y;
    if (!y) return;
    const spec = fillIn(charts.digitSize, { y });
    for (const channel of archChannels(spec)) channel.legend = null;
    draw(panel, spec, points.filter((point) => point[y] > 0));
  });
}

function drawArea() {
  $("#area").hidden = group.shares.length === 0;
  if ($("#area").hidden) return;
  const shown = new Set(group.shares.map(({ design }) => design)).size;
  const front = points.filter(({ standing }) => standing === "front").length;
  $("#area .note").textContent = shown < front
    ? `${shown} of the front's ${front} designs, evenly spaced along it.`
    : "The designs of the front, in order along it.";
  draw($("#area .chart"), { ...structuredClone(charts.area), height: BAR_PIXELS * shown }, group.shares);
}

function tableColumns() {
  const brief = [...group.headline, ...group.objectives].filter((name) => measures.includes(name));
  return [...new Set([...brief, ...($("#all-columns").checked ? measures : [])])];
}

function drawTableHead() {
  const heads = { design: "Design", standing: "Standing" };
  const cells = [...Object.keys(heads), ...tableColumns()].map((name) => {
    const [, label, unit] = (heads[name] ?? titles[name]).match(/^(.*?)(?: \((.*)\))?$/);
    const head = element("th", { className: name in heads ? "" : "number" }, label,
      element("small", {}, unit ?? ""));
    if (name === order.name) head.ariaSort = order.descending ? "descending" : "ascending";
    sortOnClick(head, (descending) => {
      order = { name, descending };
      drawTableBody();
    });
    return head;
  });
  $("#table").replaceChildren(element("thead", {}, element("tr", {}, ...cells)), element("tbody"));
}

function tableRow(point, columns) {
  const design = element("details", {}, element("summary", {}, point.design),
    element("code", { className: "command" }, point.command));
  const range = element("small", { className: "varies" }, `latency varies: ${point.latency_range}`);
  return element("tr", {},
    element("td", {}, design, varies(point) ? range : ""),
    element("td", { className: "choice" }, point.picks || STANDINGS[point.standing]),
    ...columns.map((name) => element("td", { className: "number" }, formatNumber(point[name]))));
}

// "d=8" asks for that very value, and any other word for a part of the command.
function matches(point, word) {
  const command = point.command.toLowerCase();
  return /=./.test(word) ? command.split(" ").includes(word) : command.includes(word);
}

function drawTableBody() {
  const words = $("#filter").value.toLowerCase().split(" ");
  const rows = points
    .filter((point) => point.standing === "front" || !$("#front-only").checked)
    .filter((point) => words.every((word) => matches(point, word)))
    .sort((a, b) => compareValues(a[order.name], b[order.name], order.descending));
  const columns = tableColumns();
  $("#table tbody").replaceChildren(...rows.slice(0, rowLimit).map((row) => tableRow(row, columns)));
  $("#row-count").textContent = count(rows.length, "design");
  $("#more").hidden = rows.length <= rowLimit;
}

function drawTable() {
  rowLimit = PAGE_ROWS;
  drawTableHead();
  drawTableBody();
}

function showGroup(index) {
  const previous = group;
  group = groups[index];
  const { columns, data } = group.points;
  points = data.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
  measures = columns.filter((name) => name in titles);
  order = { name: group.x, descending: false };

  for (const axis of ["x", "y"]) {
    const select = $(`#${axis}`);
    const keep = previous && select.value !== previous[axis] && measures.includes(select.value);
    const value = keep ? select.value : group[axis];
    select.replaceChildren(...measures.map((name) => new Option(titles[name], name)));
    select.value = value;
  }
  document.querySelectorAll("#groups button").forEach((button, i) => {
    button.ariaPressed = String(i === index);
  });
  for (const select of document.querySelectorAll("#groups select")) select.selectedIndex = index;
  $("#chosen").hidden = true;
  drawPareto();
  drawDigitSize();
  drawArea();
  drawTable();
}

function addGroupPicker() {
  if (groups.length <= MOST_GROUP_BUTTONS) {
    $("#groups").append(...groupTitles.map((title, index) =>
      element("button", { onclick: () => showGroup(index) }, title)));
  } else {
    const select = element("select", { ariaLabel: "Group" },
      ...groupTitles.map((title) => new Option(title)));
    select.onchange = () => showGroup(select.selectedIndex);
    $("#groups").append(select);
  }
  for (const link of document.querySelectorAll("a[data-group]")) {
    link.onclick = () => showGroup(Number(link.dataset.group));
  }
}

for (const id of ["#x", "#y", "#log"]) $(id).onchange = drawPareto;
for (const id of ["#filter", "#front-only", "#all-columns"]) $(id).oninput = drawTable;
$("#more").onclick = () => {
  rowLimit += PAGE_ROWS;
  drawTableBody();
};
$("#show-published").onclick = () => {
  [$("#x").value, $("#y").value] = publishedAxes();
  drawPareto();
};
addGroupPicker();
showGroup(0);
