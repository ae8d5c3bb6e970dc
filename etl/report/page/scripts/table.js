// A table that sorts all of its rows and shows a page of them. Its order and its page are in the
// address, as NAME.sort and NAME.page.
//
// A column has a `title`, a `kind` for the styles, `cell(row)` and, if it sorts, `value(row)`.

class Table {
  constructor(holder, name, columns, { pageSize, isSorted = false }) {
    Object.assign(this, { holder, name, columns, pageSize });
    // Rows that come largest first are marked as sorted by the first count.
    this.givenOrder = isSorted ? `-${columns.find(isCount).title}` : null;
    this.sorted = remembering((rows, order) => this.inOrder(rows, order));
    this.fill = remembering((rows, page) => this.showPage(rows, page));

    this.headings = columns.map((column) => this.heading(column));
    this.body = element("tbody", {});
    this.range = element("span", { className: "quiet", role: "status" });
    this.previous = this.pageButton("Previous", -1);
    this.next = this.pageButton("Next", +1);
    this.pager = element("p", { className: "pager" }, this.range, this.previous, this.next);
    const head = element("thead", {}, element("tr", {}, ...this.headings));
    // The buttons come before the rows, so that they are a few presses of Tab away.
    holder.replaceChildren(this.pager, element("table", {}, head, this.body));
  }

  heading(column) {
    const onclick = () => this.sortBy(column);
    const title = column.value ? element("button", { onclick }, column.title) : column.title;
    return element("th", { scope: "col", className: column.kind }, title);
  }

  pageButton(title, distance) {
    const onclick = ({ target }) => {
      if (target.ariaDisabled === "true") return;
      changeAddress({ [`${this.name}.page`]: this.page + distance });
    };
    return element("button", { onclick }, title);
  }

  // A column's title, after a minus if the largest come first.
  get order() {
    return address.get(`${this.name}.sort`) ?? this.givenOrder;
  }

  sortBy(column) {
    const orders = [column.title, `-${column.title}`];
    if (isCount(column)) orders.reverse();
    const order = this.order === orders[0] ? orders[1] : orders[0];
    changeAddress({ [`${this.name}.sort`]: order, [`${this.name}.page`]: null });
  }

  // Ties go to the counts on the right and then to the names, as in the commands.
  inOrder(rows, order) {
    const at = this.columns.findIndex(({ title }) => [title, `-${title}`].includes(order));
    if (order === this.givenOrder || !this.columns[at]?.value) return rows;
    const comparisons = [
      comparing(this.columns[at], order.startsWith("-") ? -1 : +1),
      ...this.columns.slice(at + 1).filter(isCount).map((column) => comparing(column, -1)),
      ...this.columns.filter(({ kind }) => kind === "name").map((column) => comparing(column, +1)),
    ];
    return [...rows].sort((a, b) => comparisons.reduce((sign, next) => sign || next(a, b), 0));
  }

  draw(rows) {
    const lastPage = Math.max(Math.ceil(rows.length / this.pageSize), 1);
    const wanted = Number.parseInt(address.get(`${this.name}.page`)) || 1;
    this.page = Math.min(Math.max(wanted, 1), lastPage);
    this.holder.hidden = !rows.length;
    this.pager.hidden = lastPage === 1;
    // A disabled button would lose the keyboard's focus.
    this.previous.ariaDisabled = this.page === 1;
    this.next.ariaDisabled = this.page === lastPage;
    this.columns.forEach(({ title }, at) => {
      const directions = { [title]: "ascending", [`-${title}`]: "descending" };
      this.headings[at].ariaSort = this.order in directions ? directions[this.order] : null;
    });
    this.fill(this.sorted(rows, this.order), this.page);
  }

  showPage(rows, page) {
    const start = (page - 1) * this.pageSize;
    const shown = rows.slice(start, start + this.pageSize);
    const cells = (row) =>
      this.columns.map((column) => element("td", { className: column.kind }, column.cell(row)));
    this.body.replaceChildren(...shown.map((row) => element("tr", {}, ...cells(row))));
    const [first, last, all] = [start + 1, start + shown.length, rows.length].map(number);
    this.range.textContent = `${first} to ${last} of ${all}`;
  }
}

const isCount = ({ kind }) => kind === "count" || kind === "bar";

// An unknown value comes last in both directions.
function comparing({ value }, sign) {
  return (rowA, rowB) => {
    const [a, b] = [value(rowA), value(rowB)];
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * ((a > b) - (a < b));
  };
}
