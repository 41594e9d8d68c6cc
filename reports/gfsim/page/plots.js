// The charts, from the templates in #data.
const MOST_SVG_POINTS = 1500;
const MOST_LABELS = 300;
const BAR_PIXELS = 34;
const LETTER_PIXELS = 6.6;

const views = new Map();
const wanted = new Map();
let drawing = Promise.resolve();

// Charts are drawn one after another, and one that is out of date by its turn is left out.
// `rows` are drawn, and `exact` are saved.
function draw(figure, { spec, title, rows, exact = rows, patch, whenDrawn }) {
  const chart = $(".chart", figure);
  Object.assign(spec, { width: "container", autosize: "fit-x", datasets: { rows } });
  wanted.set(figure, spec);
  figure.ariaBusy = "true";
  drawing = drawing.then(async () => {
    await new Promise((resolve) => setTimeout(resolve));
    if (wanted.get(figure) !== spec) return;
    views.get(figure)?.finalize();
    const renderer = rows.length > MOST_SVG_POINTS ? "canvas" : "svg";
    spec.config.aria = renderer === "svg";
    const { view } = await vegaEmbed(chart, spec, { renderer, patch, actions: false });
    views.set(figure, view);
    $(".saving", figure).replaceChildren(...saveButtons(title, view, exact));
    whenDrawn?.(view);
    if (wanted.get(figure) === spec) figure.ariaBusy = "false";
  }).catch(console.error);
}

// Vega would read bus.width as a member of bus.
const encode = (name) => ({ field: name.replace(/[.[\]'"\\]/g, "\\$&"), title: titles.get(name) });
const longest = (texts) => Math.max(0, ...texts.map((text) => text.length)) * LETTER_PIXELS;
const legendColumns = (figure, names) =>
  Math.max(1, Math.floor(($(".chart", figure).clientWidth - 60) / (longest(names) + 32)));

// An axis would magnify differences that are too small to be written on it.
function forAxes(point, axes) {
  const row = { ...point };
  for (const name of axes) if (!Number.isInteger(row[name])) row[name] = Number(row[name].toPrecision(6));
  return row;
}

// A template with real fields in place of x and y, and with these series.
function fillIn(template, figure, group, axes, { drawn, domain }) {
  const spec = structuredClone(template);
  for (const [channel, field] of Object.entries(axes)) Object.assign(spec.encoding[channel], encode(field));
  for (const { name, encoding = {} } of spec.layer) {
    for (const channel of [encoding.color, encoding.shape].filter(Boolean)) {
      Object.assign(channel.legend, { values: drawn, columns: legendColumns(figure, drawn) });
      if (domain) channel.scale.domain = domain;
    }
    if (!encoding.tooltip) continue;
    const isQuoted = name === "pareto_quoted";
    const shown = new Set([...(isQuoted ? [] : group.headline), ...Object.values(axes)]);
    const measure = encoding.tooltip.find(({ field }) => field === "y");
    encoding.tooltip = [
      ...encoding.tooltip.filter(({ type }) => type === "nominal"),
      ...[...shown].map((field) => ({
        ...measure,
        ...encode(field),
        ...(group.digits[field] && !isQuoted && { format: `,.${group.digits[field]}r` }),
      })),
    ];
  }
  return spec;
}

const keyText = (point, name) => (["arch", "technology"].includes(name) ? point[name] : `${name}=${point[name]}`);
const seriesOf = (point, keys) =>
  keys.filter((name) => point[name] != null).map((name) => keyText(point, name)).join(" ") || "others";

function labelOf(point, key) {
  const own = point.standing === "front" && point[key] != null ? keyText(point, key) : "";
  return [point[OWN] ? point.design : own, point.picks].filter(Boolean).join(": ");
}

// What Vega can do and Vega-Lite cannot: labels that keep clear of each other, and axes that span
// the rows at once, where each layer would be measured and an empty one warned of.
function completed(vega, axes) {
  for (const [channel, name] of Object.entries(axes)) {
    vega.scales.find((scale) => scale.name === `pareto_${channel}`).domain = { data: "rows", field: encode(name).field };
  }
  const standsOut = `datum.datum.picks || datum.datum['${OWN}'] || datum.datum.standing === 'quoted'`;
  vega.marks.push({
    type: "text",
    name: "labels",
    from: { data: "pareto_labelled_marks" },
    interactive: false,
    encode: {
      enter: {
        text: { signal: `datum.datum['${LABEL}']` },
        fontSize: { value: 11 },
        fontWeight: { signal: `${standsOut} ? 'bold' : 'normal'` },
        fill: { value: "#1c2430" },
      },
    },
    transform: [{
      type: "label",
      size: { signal: "[width, height]" },
      sort: { field: "fontWeight" },
      anchor: ["bottom-left", "left", "bottom", "top-right", "right", "top", "bottom-right", "top-left"],
      offset: [1],
    }],
  });
  return vega;
}

function describePareto(group, points, drawn, quoted, onObjectives) {
  const standing = (name) => points.filter((point) => point.standing === name).length;
  const varying = points.filter(varies).length;
  const sources = new Set(quoted.map(({ name, source = name, technology }) =>
    (technology ? `${source} (${technology})` : source)));
  const among = points.length < group.drawn
    ? `the ${count(points.length, "design")} within the limits and the filter`
    : count(group.count, "design");
  return [
    points.length ? `Large points are the front: ${standing("front")} of ${among}.` : "No design is within the limits and the filter.",
    onObjectives ? "" : `The front is that in ${group.objectives.map(([name]) => titles.get(name)).join(", ")}.`,
    drawn.length < points.length ? `Left out for lack of a figure on an axis: ${count(points.length - drawn.length, "design")}.` : "",
    varying ? `The latency of ${count(varying, "design")} varies with the operands; the mean is drawn.` : "",
    standing("excluded") ? "Hollow points are outside the constraints." : "",
    points.some((point) => point[OWN]) ? "A heavy ring marks an imported design." : "",
    sources.size ? `Stars are quoted, not measured, and on no front: ${[...sources].join("; ")}.` : "",
  ].join(" ");
}

// The first axes on which some quoted point can stand.
function quotedAxes(group) {
  const sizes = [group.x, "area_um2", "luts", "flip_flops"];
  const times = [group.y, "time_ns", "cpd_ns"];
  for (const point of group.quoted) {
    const has = [...sizes, ...times, ...group.results].filter((name) => name in point && group.results.includes(name));
    const y = times.find((name) => has.includes(name)) ?? has.at(-1);
    const x = has.find((name) => name !== y);
    if (x) return { x, y };
  }
  return null;
}

function drawPareto(group, points, { x, y, series, label, isLogarithmic }, onPick) {
  const figure = $("#pareto");
  const onAxes = (point) => point[x] != null && point[y] != null;
  const drawn = points.filter(onAxes);
  const quoted = group.quoted.filter((point) => onAxes(point) &&
    limits().every((limit) => !(limit.name in point) || meets(point, limit)));
  const rows = drawn.map((point) => forAxes(point, [x, y]));
  const hasRoom = rows.filter(({ standing }) => standing === "front").length <= MOST_LABELS;
  for (const row of rows) {
    row[SERIES] = seriesOf(row, series);
    row[LABEL] = labelOf(row, hasRoom ? label : null);
  }
  const names = (among) => [...new Set(among.map((point) => seriesOf(point, series)))];
  const domain = String(series) === "arch" ? null : names(group.points).sort(collator.compare);
  const listed = names(drawn).sort(collator.compare);
  const spec = fillIn(data.charts.pareto, figure, group, { x, y }, { drawn: listed, domain });
  rows.push(...quoted.map((point) => ({ ...point })));

  for (const [channel, field] of Object.entries({ x, y })) {
    if (isLogarithmic && rows.every((row) => row[field] > 0)) continue;
    Object.assign(spec.encoding[channel].scale, { type: "linear", zero: false });
    spec.encoding[channel].axis.labelExpr = data.tickText;
  }
  const onObjectives = group.staircase && x === group.x && y === group.y;
  spec.layer.find(({ name }) => name === "pareto_staircase").mark.interpolate = group.staircase;
  if (!onObjectives) spec.layer = spec.layer.filter(({ name }) => name !== "pareto_staircase");
  if (listed.includes(link.get("only"))) {
    spec.params.find(({ name }) => name === "chosen").value = [{ [SERIES]: link.get("only") }];
  }

  $("#pareto-note").textContent = describePareto(group, points, drawn, quoted, onObjectives);
  $("#show-quoted").hidden = quoted.length > 0 || !quotedAxes(group);
  figure.hidden = drawn.length === 0;
  if (figure.hidden) return;
  draw(figure, {
    spec, rows, exact: [...drawn, ...quoted], title: `${group.title} pareto`, patch: (vega) => completed(vega, { x, y }),
    whenDrawn(view) {
      ringSelected();
      view.addSignalListener("chosen", (_, chosen) => link.set({ only: chosen[SERIES]?.[0] }));
      view.addEventListener("click", (_, item) => item?.datum?.command && onPick(item.datum.design));
    },
  });
}

function ringSelected() {
  views.get($("#pareto"))?.signal("selected", link.get("design") ?? "").runAsync();
}

function drawDigitSize(group) {
  $("#digit-size").hidden = group.digitMeasures.length === 0;
  const points = group.points.filter((point) => point.d > 0 &&
    (point.best_at_digit || group.drawn <= MOST_SVG_POINTS));
  const drawn = [...new Set(points.map(({ arch }) => arch))];
  $$("#digit-size figure").forEach((figure, index) => {
    const y = group.digitMeasures[index];
    figure.hidden = !y;
    if (!y) return;
    const spec = fillIn(data.charts.digitSize, figure, group, { y }, { drawn });
    const exact = points.filter((point) => point[y] > 0);
    draw(figure, { spec, exact, rows: exact.map((point) => forAxes(point, [y])), title: `${group.title} digit size ${y}` });
  });
}

function drawArea(group) {
  $("#area").hidden = group.shares.length === 0;
  if ($("#area").hidden) return;
  const figure = $("#area figure");
  const distinct = (key) => [...new Set(group.shares.map((share) => share[key]))];
  const shown = distinct("design").length;
  const front = group.points.filter(({ standing }) => standing === "front").length;
  $("#area .note").textContent = shown < front
    ? `${shown} of the front's ${front} designs, evenly spaced along it.`
    : "The designs of the front, in order along it.";
  $(".chart", figure).style.minWidth = `${longest(distinct("design"))}px`;
  const spec = { ...structuredClone(data.charts.area), height: BAR_PIXELS * shown };
  spec.layer[0].encoding.color.legend.columns = legendColumns(figure, distinct("part"));
  draw(figure, { spec, rows: group.shares, title: `${group.title} area` });
}
