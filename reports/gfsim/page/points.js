// The groups' points, and which of them the filter and the limits leave.
const data = JSON.parse($("#data").textContent);
const titles = new Map(data.titles);
const [OWN, SERIES, LABEL] = ["@own", "@series", "@label"];
const STANDINGS = { front: "on the front", dominated: "dominated", excluded: "outside constraints" };

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const varies = (point) => point.latency_range !== data.noRange;

// As in fields.py: so many significant digits; by default four, or all before the point.
function formatNumber(value, digits) {
  if (value == null) return "";
  if (typeof value !== "number") return String(value);
  if (Number.isInteger(value) && !(Math.abs(value) >= 10 ** digits)) return value.toLocaleString("en");
  const significant = digits ?? Math.max(4, Math.floor(Math.log10(Math.abs(value))) + 1);
  return value.toLocaleString("en", {
    minimumSignificantDigits: Math.min(significant, 21),
    maximumSignificantDigits: Math.min(significant, 21),
  });
}

const figureOf = (group, point, name) => formatNumber(point[name], group.digits[name]);

function groupAt(index) {
  const group = data.groups[index];
  if (group.points) return group;
  group.title = data.groupTitles[index];
  group.points = Array.from({ length: group.drawn }, (_, place) => {
    const point = { "@place": place };
    for (const [name, values] of group.columns) point[name] = Array.isArray(values) ? values[place] : values;
    point.arguments = point.command.slice("gfsim run ".length);
    return point;
  });
  const names = group.columns.map(([name]) => name);
  const varying = group.columns.filter(([, values]) => Array.isArray(values)).map(([name]) => name);
  group.parameters = data.parameters.filter((name) => names.includes(name));
  group.varying = group.parameters.filter((name) => varying.includes(name));
  group.results = data.results.filter((name) => names.includes(name));
  group.measures = [...group.results, ...group.parameters.filter((name) => titles.has(name))];
  return group;
}

// Takes "1,500,000", "1 500 000", "1.5e6", "1.5M" and "1,5". NaN if it is no number.
function parseNumber(text) {
  const [, digits, prefix] = text.replace(/\s/g, "").match(/^(.*?)([kKMG]?)$/);
  const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits);
  const plain = grouped ? digits.replaceAll(",", "") : digits.replace(",", ".");
  const exponent = { k: "e3", K: "e3", M: "e6", G: "e9", "": "" }[prefix];
  return /\d/.test(plain) ? Number(plain + exponent) : NaN;
}

function limits() {
  return link.all().getAll("limit").flatMap((text) => {
    const [, name, sign, bound] = text.match(/^(.*)([<>])=(.*)$/) ?? [];
    return titles.has(name) && Number.isFinite(Number(bound)) ? [{ text, name, sign, bound: Number(bound) }] : [];
  });
}

// A point that lacks a figure meets no limit on it, but one without stages has one stage.
function meets(point, { name, sign, bound }) {
  const value = point[name] ?? (name === "stages" ? 1 : NaN);
  return sign === "<" ? value <= bound : value >= bound;
}

// "d=8" asks for that very value, and any other word for a part of the name or the command.
function matches(point, word) {
  const text = `${point.design} ${point.arguments}`.toLowerCase();
  return /=./.test(word) ? text.split(" ").includes(word) : text.includes(word);
}

function frontOf(points, objectives) {
  const entrants = points
    .filter((point) => point.standing !== "excluded" && objectives.every(([name]) => point[name] != null))
    .map((point) => ({ point, costs: objectives.map(([name, way]) => (way === "max" ? -1 : 1) * point[name]) }))
    .sort((a, b) => a.costs.map((cost, i) => cost - b.costs[i]).find(Boolean) ?? 0);
  const beats = (a, b) => a.every((cost, i) => cost <= b[i]) && a.some((cost, i) => cost < b[i]);
  // In that order, a point can be beaten only by an earlier one.
  const front = [];
  for (const entrant of entrants) {
    if (!front.findLast(({ costs }) => beats(costs, entrant.costs))) front.push(entrant);
  }
  return new Set(front.map(({ point }) => point));
}

// What is left has a front of its own.
function narrowed(group) {
  const words = (link.get("filter") ?? "").toLowerCase().split(" ").filter(Boolean);
  const bounds = limits();
  const constantOnly = link.get("time") === "constant";
  const points = group.points.filter((point) => (point.constant_time || !constantOnly) &&
    bounds.every((limit) => meets(point, limit)) && words.every((word) => matches(point, word)));
  if (points.length === group.points.length) return points;
  const front = frontOf(points, group.objectives);
  return points.map((point) => (front.has(point) ? { ...point, standing: "front" } : point));
}
