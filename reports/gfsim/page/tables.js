const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];

// Text reaches the page through textContent alone, so nothing in a config can become markup.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const collator = new Intl.Collator("en", { numeric: true });

// Empty values come last in both directions.
function compareValues(a, b, descending) {
  if (a === null || b === null) return (a === null) - (b === null);
  const order = typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b);
  return descending ? -order : order;
}

function sortOnClick(head, sort) {
  head.replaceChildren(element("button", {}, ...head.childNodes));
  head.addEventListener("click", () => {
    const descending = head.ariaSort === "ascending";
    for (const other of head.parentNode.cells) other.ariaSort = null;
    head.ariaSort = descending ? "descending" : "ascending";
    sort(descending);
  });
}

function cellValue(cell) {
  const text = cell.textContent.trim();
  if (text === "") return null;
  const number = Number(text.replaceAll(",", ""));
  return Number.isNaN(number) ? text : number;
}

for (const head of $$("table.sortable thead th")) {
  const body = head.closest("table").tBodies[0];
  const value = (row) => cellValue(row.cells[head.cellIndex]);
  sortOnClick(head, (descending) =>
    body.append(...[...body.rows].sort((a, b) => compareValues(value(a), value(b), descending))));
}
