// A chart as it is shown, and the rows behind it, as files.
const PNG_SCALE = 3;

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Text that a spreadsheet would run as a formula gets a ' in front, as in results.csv.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function csv(rows) {
  const names = new Set();
  for (const row of rows) for (const name in row) names.add(name);
  const columns = [...names].filter((name) => !/^(@|arguments$|best_at_digit$)/.test(name));
  return [columns, ...rows.map((row) => columns.map((name) => row[name]))]
    .map((cells) => `${cells.map(csvCell).join(",")}\n`).join("");
}

function saveButtons(title, view, rows) {
  const stem = title.toLowerCase().replaceAll("=", "").match(/[a-z0-9]+/g).join("-");
  const makers = {
    SVG: async () => new Blob([await view.toSVG()], { type: "image/svg+xml" }),
    PNG: async () => {
      const canvas = await view.toCanvas(PNG_SCALE);
      return new Promise((resolve) => canvas.toBlob(resolve));
    },
    CSV: async () => new Blob([csv(rows)], { type: "text/csv" }),
  };
  return ["Save as", ...Object.entries(makers).map(([kind, make]) => element("button", {
    onclick: async () => download(`${stem}.${kind.toLowerCase()}`, await make()),
  }, kind))];
}
