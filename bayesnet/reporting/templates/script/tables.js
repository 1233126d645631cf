// Tables that follow the selection, and can be searched, sorted and downloaded.
// Only the rows in view are in the page, which keeps thousands of edges quick.
const EDGE_ROWS = 25;
const OTHER_ROWS = 10;
const MORE_ROWS = 200;
const SEARCHED_FROM = 30;
const EDGE_TABLE = "edge-table";
const collator = new Intl.Collator("en", { numeric: true });

// Once a comparison is selected, its two sides have names.
const headingOf = (column) =>
  selection.choice?.sides[["value_a", "value_b"].indexOf(column.key)] ?? column.heading;

class Sheet {
  // `items` maps an item's name to its label and question. `follow` is called with a row's edge.
  constructor(holder, data, items, follow) {
    Object.assign(this, data, { holder, items, follow, name: holder.dataset.name });
    this.rows = [...this.found.keys()];
    this.brief = "source" in holder.dataset; // another table's first findings
    this.verdicts = this.columns.find((column) => column.key === "verdict")?.cells;
    this.table = element("table", {
      role: "table",
      "aria-label": this.name,
      class: this.verdicts || this.facts.item_a ? "cards" : null,
    });
    this.status = element("span", { role: "status" });
    this.more = button("Show more", () => {
      this.render(this.limit + MORE_ROWS);
      if (this.more.hidden) download.focus({ preventScroll: true });
    });
    const download = button("CSV", () => saveCsv(this.columns, this.matches(), this.name), {
      "aria-label": `Download ${this.name} as CSV`,
    });
    const tools = element("p", { class: "tools" }, this.status, this.more, "Download", download);
    this.meanings = element("p", { class: "aside" });
    const footer = element("div", { class: "under" }, this.meanings, tools);
    holder.append(element("div", { class: "live" }, this.controls(), scroller(this.table), footer));
    selection.watch(() => this.render());
  }

  controls() {
    const input = (attributes) =>
      element("input", { autocomplete: "off", input: () => this.render(), ...attributes });
    const tick = (box, text) => box && element("label", {}, box, text);
    const long = !this.brief && this.rows.length >= SEARCHED_FROM;
    const linked = this.holder.id === EDGE_TABLE;
    if (long || linked) {
      const example = this.facts.item_a && `Search, as in ${this.columns[0].cells[0]}`;
      this.search = input({
        type: "search",
        placeholder: example ?? "Search",
        "aria-label": `Search ${this.name}`,
      });
    }
    const mixed = this.verdicts && !this.found.every(Boolean);
    if ((long && mixed) || linked) this.findingsOnly = input({ type: "checkbox" });
    if (!this.brief && this.columns.some((column) => column.extra))
      this.allColumns = input({ type: "checkbox" });
    const parts = [
      this.search,
      tick(this.findingsOnly, "Findings only"),
      tick(this.allColumns, "All columns"),
    ];
    return parts.some(Boolean) && element("p", { class: "controls" }, ...parts);
  }

  itemsOf(row) {
    return ["item_a", "item_b", "item"].flatMap((fact) => this.facts[fact]?.[row] ?? []);
  }

  isSelected(row) {
    const { group_a, group_b, group } = this.facts;
    const pair = selection.choice?.pair;
    if (pair && group_a && group_b) return group_a[row] === pair[0] && group_b[row] === pair[1];
    return !pair || !group || pair.includes(group[row]);
  }

  searched(rows) {
    if (!this.search?.value.trim()) return rows;
    const words = this.columns.filter((column) => !column.numeric);
    this.index ??= this.found.map((_, row) => {
      const items = this.itemsOf(row);
      const text = [
        ...words.map((column) => column.cells[row]),
        ...items.map((name) => this.items.get(name)?.question ?? ""),
      ];
      return { names: items.map((name) => folded(name).trim()), text: folded(text.join(" ")) };
    });
    this.names ??= [...new Set(this.index.flatMap((entry) => entry.names))];
    const { names, patterns } = readSearch(this.search.value, this.names);
    return rows.filter((row) => {
      const entry = this.index[row];
      return (
        names.every((name) => entry.names.includes(name)) &&
        patterns.every((word) => word.test(entry.text))
      );
    });
  }

  matches() {
    const findingsOnly = this.findingsOnly?.checked || this.brief;
    return this.searched(
      this.rows.filter((row) => this.isSelected(row) && (!findingsOnly || this.found[row])),
    );
  }

  // Shows the rows of one item, or of one edge.
  seek(names) {
    this.search.value = names.join(" \u2013 ");
    if (names.length && !this.matches().length) this.findingsOnly.checked = false;
    this.render();
  }

  sortBy(column) {
    const sign = this.sorted?.column === column ? -this.sorted.sign : 1;
    this.sorted = { column, sign };
    const values =
      column.numeric &&
      column.values[0][1].map((value) => ({ inf: Infinity, "-inf": -Infinity })[value] ?? value);
    const byNumber = (a, b) =>
      (values[a] === null) - (values[b] === null) || sign * (values[a] - values[b]) || 0;
    this.rows.sort(
      values ? byNumber : (a, b) => sign * collator.compare(column.cells[a], column.cells[b]),
    );
    this.render(this.limit);
    all("thead button", this.table)[this.shownColumns().indexOf(column)].focus();
  }

  shownColumns() {
    const named = (column) => column.key === "group_a" && selection.choice;
    return this.columns.filter(
      (column) => (!column.extra || this.allColumns?.checked) && !named(column),
    );
  }

  render(limit = this.holder.id === EDGE_TABLE ? EDGE_ROWS : OTHER_ROWS) {
    this.limit = limit;
    const matches = this.matches();
    // "Show more" is not worth a click for a few rows.
    const shown =
      matches.length <= limit + OTHER_ROWS || this.rows.length < SEARCHED_FROM
        ? matches
        : matches.slice(0, limit);
    const columns = this.shownColumns();
    const row = (cells, attributes) => element("tr", { role: "row", ...attributes }, ...cells);
    const lines = shown.map((index) =>
      row(
        columns.map((column, place) => this.cell(column, index, place)),
        { "data-verdict": this.verdicts?.[index].split(" ")[0] },
      ),
    );
    this.table.replaceChildren(
      element("thead", { role: "rowgroup" }, row(columns.map((column) => this.heading(column)))),
      element("tbody", { role: "rowgroup" }, ...lines),
    );
    this.meanings.textContent = columns
      .flatMap(({ heading, meaning }) => (meaning ? `${heading}: ${meaning}` : []))
      .concat([...new Set(shown.map((index) => this.footnotes[index]))].sort(collator.compare))
      .join(" ")
      .trim();
    this.table.hidden = !shown.length;
    this.meanings.hidden = !shown.length || !this.meanings.textContent;
    this.more.hidden = shown.length === matches.length;
    this.status.textContent = this.tally(shown.length, matches.length);
  }

  tally(shown, matching) {
    const noun = this.findingsOnly?.checked || this.brief ? "finding" : "row";
    const kind = `${this.search?.value.trim() ? "matching " : ""}${noun}${matching === 1 ? "" : "s"}`;
    const whose =
      selection.choice && (this.facts.group_a || this.facts.group)
        ? ` for ${selection.choice.name}`
        : "";
    const absent = this.total - this.rows.length;
    const cut =
      absent && noun === "row"
        ? ` Another ${counted(absent)}, none a finding, are in the exports only.`
        : "";
    if (shown === this.total && !this.search && !whose) return "";
    return `${shown < matching ? `${counted(shown)} of ` : ""}${matching ? counted(matching) : "No"} ${kind}${whose}.${cut}`;
  }

  heading(column) {
    const order =
      this.sorted?.column === column ? (this.sorted.sign > 0 ? "ascending" : "descending") : null;
    const attributes = {
      role: "columnheader",
      scope: "col",
      class: column.numeric ? "number" : null,
      "aria-sort": order,
    };
    return element(
      "th",
      attributes,
      button(headingOf(column) || "name", () => this.sortBy(column)),
    );
  }

  cell(column, row, place) {
    const text = column.cells[row];
    if (place === 0) {
      const items = this.itemsOf(row);
      const questions = items.map((name) => this.items.get(name)).filter((item) => item?.question);
      const title = questions.map((item) => `${item.label}: ${item.question}`).join("\n") || null;
      const { group_a, group_b } = this.facts;
      const follow = () => this.follow(items, group_a && group_b && [group_a[row], group_b[row]]);
      const linked = this.follow && items.length && items.every((name) => this.items.has(name));
      const name = linked
        ? button(text, follow, { class: "follow", "aria-description": "Show in the network" })
        : text;
      return element(
        text ? "th" : "td",
        { role: text ? "rowheader" : "cell", scope: text ? "row" : null, title },
        name,
      );
    }
    // A card has no headings above it, so each cell carries its own.
    const attributes = {
      role: "cell",
      "data-heading": ["change", "verdict"].includes(column.heading) ? null : headingOf(column),
    };
    if (column.key === "verdict")
      return element("td", { ...attributes, class: "verdict" }, text && element("span", {}, text));
    return element("td", { ...attributes, class: column.numeric ? "number" : null }, text);
  }
}
