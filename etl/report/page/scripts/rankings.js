// The page comes with the first rows of each ranking, for readers without scripts. This puts a
// table of all the rows in their place. The cells are those of `ranking` in parts.html.

function bar(count, largest, text) {
  const fill = element("span", { style: `width: ${(100 * count) / largest}%` });
  const track = element("span", { className: "track" }, fill);
  return element("span", { className: "measured" }, track, element("span", {}, text));
}

function rankingColumn({ title, kind, show, decimals }, at, rows) {
  const value = (row) => row[at];
  const asText = (count) => withDecimals(count, decimals);
  const cellOf = (draw) => (row) => (row[at] === null ? "" : draw(row[at]));
  if (kind === "file") {
    const cell = cellOf(([file, line]) => fileLink(file, { show, line }));
    return { title, kind: "name", value: (row) => row[at][0], cell };
  }
  if (kind === "bar") {
    const largest = rows.reduce((most, row) => Math.max(most, row[at]), 0) || 1;
    return { title, kind, value, cell: cellOf((count) => bar(count, largest, asText(count))) };
  }
  if (kind === "share") {
    return { title, kind: "count", value, cell: cellOf((share) => `${share.toFixed(2)}%`) };
  }
  return { title, kind, value, cell: cellOf(kind === "count" ? asText : String) };
}

const rankings = [...document.querySelectorAll("[data-ranking]")].map((holder) => {
  const { name, columns, rows, lists_externals } = data.rankings[holder.dataset.ranking];
  const drawn = columns.map((column, at) => rankingColumn(column, at, rows));
  const table = new Table(holder, name, drawn, { pageSize: data.pageSize, isSorted: true });
  const projectRows = lists_externals ? rows.filter(([[file]]) => !isExternal(file)) : rows;
  return { table, rows, projectRows };
});

function drawRankings() {
  for (const { table, rows, projectRows } of rankings) {
    table.draw(showsExternals() ? rows : projectRows);
  }
}
