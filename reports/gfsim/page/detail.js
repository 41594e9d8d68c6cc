// The sheet that shows one design in full.
const sheet = $("#detail");

// For each point: its blocks, and its critical path.
function detailsOf(group) {
  const bytes = () => Uint8Array.from(atob(group.details), (letter) => letter.charCodeAt(0));
  group.unpacked ??= new Response(new Blob([bytes()]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  return group.unpacked;
}

// The last `numbers` cells of each row are set to the right.
function smallTable(title, heads, rows, numbers, otherwise) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell, i) =>
    element(tag, { className: i >= cells.length - numbers ? "number" : "" }, cell)));
  const table = element("table", {},
    heads ? element("thead", {}, line("th", heads)) : "",
    element("tbody", {}, ...rows.map((cells) => line("td", cells))));
  return element("section", {}, element("h4", {}, title),
    rows.length ? table : element("p", { className: "note" }, otherwise));
}

function areaTable(blocks) {
  const total = blocks.reduce((sum, [, , area]) => sum + area, 0);
  const rows = blocks.toSorted((a, b) => b[2] - a[2]).map(([name, role, area]) => {
    const share = element("span", { className: "share" }, `${(100 * area / total).toFixed(1)}%`);
    share.style.setProperty("--share", `${100 * area / total}%`);
    return [name, role ?? "", share];
  });
  return smallTable("Area by part", ["Part", "Role", "Share"], rows, 1, "An FPGA's tables are not counted by part.");
}

function pathTable(steps) {
  const rows = steps.map(([signal, kind, fanOut, arrival]) => [signal, kind, formatNumber(fanOut), arrival.toFixed(arrival < 0.1 ? 3 : 2)]);
  return smallTable("Critical path", ["Signal", "Gate", "Fan-out", "ns"], rows, 2,
    "None is stored: this is an FPGA, or a sweep of gfsim 0.1.0.");
}

async function showDetail(group) {
  const point = group.points.find(({ design }) => design === link.get("design"));
  if (!point) {
    sheet.hidden = true;
    return;
  }
  const [blocks, steps] = (await detailsOf(group))[point["@place"]];
  if (point.design !== link.get("design")) return;
  const given = (names) => names.filter((name) => point[name] != null);
  const figures = given([...new Set([...group.headline, ...group.results])].filter((name) => group.results.includes(name)))
    .map((name) => [titles.get(name), figureOf(group, point, name)]);
  if ("constant_time" in point) figures.splice(group.headline.length, 0, ["Constant time", timingText(point)]);
  const standing = [point[OWN] && "imported", STANDINGS[point.standing], point.picks,
    varies(point) && `latency varies: ${point.latency_range}`].filter(Boolean).join(" · ");

  $("h3", sheet).replaceChildren(point.design, element("small", {}, `${group.title} · ${standing}`));
  $("#command").textContent = point.command;
  $("#copy").textContent = "Copy";
  $(".parts", sheet).replaceChildren(
    smallTable("Parameters", null, given(["arch", ...group.parameters]).map((name) => [name, String(point[name])]), 0),
    smallTable("Figures", null, figures, 1),
    areaTable(blocks),
    pathTable(steps));
  $(".errors", sheet).textContent = group.errors.join(" ");
  sheet.hidden = false;
}

// Where a page may not use the clipboard, the text is left selected for the user to copy.
$("#copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText($("#command").textContent);
    $("#copy").textContent = "Copied";
  } catch {
    getSelection().selectAllChildren($("#command"));
    $("#copy").textContent = "Selected";
  }
};
