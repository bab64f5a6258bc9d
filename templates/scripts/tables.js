// Makes a page's tables sort and filter, and opens those that are folded away for printing.
'use strict';

const ROWS_WORTH_FILTERING = 8;

/**
 * Numbers go by their value, and text by the numbers in it.
 * @param {string} a
 * @param {string} b
 */
function compareCells(a, b) {
  const difference = parseFloat(a) - parseFloat(b);
  return Number.isNaN(difference) ? a.localeCompare(b, 'en', {numeric: true}) : difference;
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
  const isAscending = heading.getAttribute('aria-sort') !== 'ascending';
  for (const other of table.rows[0].cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', isAscending ? 'ascending' : 'descending');
  /** @param {HTMLTableRowElement} row */
  const textOf = (row) => row.cells[heading.cellIndex].textContent ?? '';
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => (isAscending ? 1 : -1) * compareCells(textOf(a), textOf(b)));
  table.tBodies[0].append(...rows);
}

/** @param {HTMLTableElement} table */
function addFilter(table) {
  const field = document.createElement('input');
  field.type = 'search';
  field.placeholder = field.ariaLabel = 'Filter the rows';
  field.addEventListener('input', () => {
    const words = field.value.toLowerCase().split(/\s+/);
    for (const row of table.tBodies[0].rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(' ').toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
  table.before(field);
}

for (const table of document.querySelectorAll('table')) {
  if (!table.classList.contains('sorts')) continue;
  for (const heading of table.rows[0].cells) {
    const button = document.createElement('button');
    button.append(...heading.childNodes);
    button.addEventListener('click', () => sortBy(table, heading));
    heading.append(button);
  }
  if (table.rows.length > ROWS_WORTH_FILTERING) addFilter(table);
}

// Not every browser lets a style sheet do this.
addEventListener('beforeprint', () => {
  const closed = [...document.querySelectorAll('details')].filter((details) => !details.open);
  closed.forEach((details) => details.open = true);
  addEventListener('afterprint', () => closed.forEach((details) => details.open = false), {
    once: true,
  });
});
