// The controls. Each writes the address, and the page is then drawn from that.
const MOST_GROUP_BUTTONS = 10;
const MOST_SERIES = 24;
const TYPING_PAUSE_MS = 150;

let group, points, opener;

// Fills a menu with [value, text] pairs, and gives the value that the address or the default chooses.
function choose(name, options, usual) {
  const select = $(`#${name}`);
  const chosen = options.some(([value]) => value === link.get(name)) ? link.get(name) : usual;
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  select.value = chosen;
  select.onchange = () => update({ [name]: select.value !== usual && select.value });
  return chosen;
}

function plotChoices() {
  const measures = group.measures.map((name) => [name, titles.get(name)]);
  const few = group.varying.filter((name) => new Set(group.points.map((point) => point[name])).size <= MOST_SERIES);
  const series = [group.series, ["arch"], ...few.map((name) => ["arch", name]), ...few.map((name) => [name])];
  const labels = [...new Set([...group.parameters.filter((name) => name === "d"), ...group.varying])];
  return {
    x: choose("x", measures, group.x),
    y: choose("y", measures, group.y),
    series: choose("series", [...new Map(series.map((keys) => [String(keys), keys.join(" and ")]))], String(group.series)).split(","),
    label: choose("label", ["none", ...labels].map((name) => [name, name]), labels.includes("d") ? "d" : "none"),
    isLogarithmic: link.get("scale") !== "linear",
  };
}

function showLimits() {
  const select = $("#limit-name");
  const chosen = group.measures.includes(select.value) ? select.value : group.x;
  select.replaceChildren(...group.measures.map((name) => new Option(titles.get(name), name)));
  select.value = chosen;
  $("#limits").replaceChildren(...limits().map(({ text, name, sign, bound }) => element("button", {
    type: "button",
    className: "chip",
    title: "Remove this limit",
    onclick() {
      update({ limit: link.all().getAll("limit").filter((other) => other !== text) });
      $("#limit-bound").focus();
    },
  }, `${titles.get(name)} ${sign === "<" ? "≤" : "≥"} ${bound.toLocaleString("en", { maximumSignificantDigits: 12 })} ×`)));
}

// Each check box: its name in the address, the value there, and whether that means checked.
const BOXES = {
  "#log": ["scale", "linear", false],
  "#front-only": ["rows", "all", false],
  "#all-columns": ["columns", "all", true],
  "#constant-only": ["time", "constant", true],
};

function show() {
  const index = Math.max(0, data.groupTitles.indexOf(link.get("group")));
  const isNew = group !== data.groups[index];
  group = groupAt(index);
  points = narrowed(group);
  $$("#groups button").forEach((button, i) => { button.ariaPressed = String(i === index); });
  for (const select of $$("#groups select")) select.selectedIndex = index;
  for (const [id, [name, value, checks]] of Object.entries(BOXES)) $(id).checked = (link.get(name) === value) === checks;
  $("#constant-only").parentNode.hidden = !link.get("time") && !listColumns(group).includes("constant_time");
  if (document.activeElement !== $("#filter")) $("#filter").value = link.get("filter") ?? "";
  showLimits();
  drawPareto(group, points, plotChoices(), pick);
  drawList(group, points, pick);
  showDetail(group);
  if (!isNew) return;
  drawDigitSize(group);
  drawArea(group);
}

function update(changes) {
  link.set(changes);
  show();
}

// The focus goes into the sheet if `from` is given, and returns there when the sheet is closed.
async function pick(design, from) {
  link.set({ design });
  ringSelected();
  markSelectedRow();
  await showDetail(group);
  opener = from;
  if (from) sheet.focus();
}

function closeSheet() {
  opener?.focus();
  pick(null);
}

function addGroupPicker() {
  const go = (index) => update({ group: index > 0 && data.groupTitles[index], design: null, only: null });
  if (data.groups.length <= MOST_GROUP_BUTTONS) {
    $("#groups").append(...data.groupTitles.map((title, index) => element("button", { onclick: () => go(index) }, title)));
  } else {
    const select = element("select", { ariaLabel: "Group" }, ...data.groupTitles.map((title) => new Option(title)));
    select.onchange = () => go(select.selectedIndex);
    $("#groups").append(select);
  }
  for (const control of $$("[data-group]")) {
    control.addEventListener("click", () => {
      if (group !== data.groups[control.dataset.group]) go(Number(control.dataset.group));
      if (control.dataset.design) pick(control.dataset.design, $("button", control));
    });
  }
}

$("#pareto .chart").onkeydown = (event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (event.key === "Enter" && !sheet.hidden) pick(link.get("design"), event.currentTarget);
  if (!step) return;
  event.preventDefault();
  $("#pareto").scrollIntoView();
  const x = $("#x").value;
  const front = points.filter((point) => point.standing === "front" || point[OWN]).sort((a, b) => a[x] - b[x]);
  const at = front.findIndex(({ design }) => design === link.get("design"));
  pick(front.at(at < 0 ? Math.min(step, 0) : (at + step) % front.length)?.design);
};

$("#limit-bound").oninput = (event) => event.target.setCustomValidity("");
$("#narrow").onsubmit = (event) => {
  event.preventDefault();
  const input = $("#limit-bound");
  const bound = parseNumber(input.value);
  input.setCustomValidity(Number.isFinite(bound) ? "" : "Give a number, such as 12.5, 20,000 or 20k.");
  if (!input.reportValidity()) return;
  const start = `${$("#limit-name").value}${$("#limit-sign").value}`;
  input.value = "";
  update({ limit: [...link.all().getAll("limit").filter((text) => !text.startsWith(start)), start + bound] });
};

let typing;
$("#filter").oninput = () => {
  link.set({ filter: $("#filter").value.trim() });
  clearTimeout(typing);
  typing = setTimeout(show, TYPING_PAUSE_MS);
};
for (const [id, [name, value, checks]] of Object.entries(BOXES)) {
  $(id).onchange = () => update({ [name]: $(id).checked === checks && value });
}
$("#show-quoted").onclick = () => update(quotedAxes(group));
$("#close").onclick = closeSheet;
addEventListener("keydown", (event) => event.key === "Escape" && !sheet.hidden && closeSheet());
addEventListener("hashchange", show);
addGroupPicker();
show();
if (link.get("design")) $("#pareto").scrollIntoView();
