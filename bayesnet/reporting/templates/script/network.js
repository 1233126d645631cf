// The interactive network: a panel of the selected comparison, linked both ways with the edge table.
const LISTED_ROWS = 4;

class Explorer {
  constructor(drawing) {
    const { items, edges, views, panels } = drawing;
    Object.assign(this, { drawing, items, edges, views, panels });
    this.svg = byId("network");
    this.place = new Map(this.items.map((item, index) => [item.name, index]));
    this.chosen = []; // the places of one item, or of an edge's two
    this.shown = { view: null, panel: 0 };
    this.links = shape("g", { fill: "none" });
    this.nodes = this.items.map((item, index) => this.node(item, index));
    this.nodes[0].tabIndex = 0;
    this.svg.append(this.links, ...this.nodes);

    const endsOf = (target) => target?.closest("[data-ends]")?.dataset.ends.split(",").map(Number);
    const preview = (target) => {
      const ends = endsOf(target) ?? this.chosen;
      if (String(ends) !== String(this.described)) this.describe(ends);
    };
    // Not "pointerover", which also fires when the page scrolls under a pointer at rest.
    this.svg.addEventListener(
      "pointermove",
      (event) => (event.movementX || event.movementY) && preview(event.target),
    );
    this.svg.parentElement.addEventListener("focusin", (event) => preview(event.target));
    this.svg.parentElement.addEventListener("focusout", (event) => preview(event.relatedTarget));
    this.svg.addEventListener("pointerleave", () => preview(null));
    this.svg.addEventListener("click", (event) => this.choose(endsOf(event.target) ?? []));
    this.svg.addEventListener("keydown", (event) => this.press(event, endsOf(event.target)));
    byId("drawing").append(
      figureTools("network", () => drawing.picture(this.view, [this.panel]).source),
    );
  }

  connect(sheet) {
    this.sheet = sheet;
    this.rowsOf = new Map();
    for (const row of sheet.rows) {
      const key = String(this.ends(sheet.itemsOf(row)));
      this.rowsOf.get(key)?.push(row) ?? this.rowsOf.set(key, [row]);
    }
    selection.watch(() => this.draw());
  }

  ends(names) {
    return names.map((name) => this.place.get(name)).sort((a, b) => a - b);
  }

  node(item, index) {
    const spoken = [...new Set([item.lines.join(" "), item.label])].join(": ");
    const attributes = {
      class: "node",
      "data-ends": index,
      role: "button",
      tabindex: -1,
      "aria-label": spoken,
    };
    return shape("g", attributes, ...this.drawing.node(item));
  }

  draw() {
    const views = this.views[selection.index ?? "all"];
    this.view = views.find((view) => view.name === this.shown.view) ?? views[0];
    this.panel = this.panels[this.view.panels[this.shown.panel] ?? this.view.panels[0]];
    const links = this.panel.edges.map((edge, index) => {
      const [i, j, d] = this.edges[edge];
      const label = `${this.items[i].label} with ${this.items[j].label}`;
      const attributes = {
        class: "link",
        "data-ends": [i, j],
        role: "button",
        tabindex: -1,
        "aria-label": label,
      };
      return shape(
        "g",
        attributes,
        shape("path", { d, class: "target" }),
        ...this.drawing.line(d, this.panel.strokes[index]),
      );
    });
    this.links.replaceChildren(...links);
    if (!this.svg.querySelector("[tabindex='0']")) this.nodes[0].tabIndex = 0;
    byId("views").replaceChildren(...views.map((view) => this.switches(view)));
    byId("legend").replaceChildren(
      ...this.drawing
        .legend(this.view)
        .map(([sample, text]) =>
          element(
            "li",
            {},
            sample && shape("svg", { viewBox: "0 -0.7 3 1.4", "aria-hidden": true }, sample),
            text,
          ),
        ),
    );
    this.describe(this.chosen);
  }

  switches(view) {
    const buttons = view.panels.map((panel, index) => {
      const show = () => {
        this.shown = { view: view.name, panel: index };
        this.draw();
        byId("views").querySelector("[aria-pressed='true']").focus();
      };
      return button(this.panels[panel].title, show, {
        "aria-pressed": view === this.view && this.panels[panel] === this.panel,
      });
    });
    return element(
      "div",
      { role: "group", "aria-label": view.name },
      element("span", {}, view.name),
      ...buttons,
    );
  }

  shapeOf(ends) {
    return this.svg.querySelector(`[data-ends="${ends}"]`);
  }

  choose(ends) {
    this.chosen = ends;
    this.sheet.seek(ends.map((index) => this.items[index].label));
    this.describe(ends);
  }

  // From a table's row: its comparison, then its edge or item.
  reveal(names, pair) {
    if (pair) selection.choose(selection.indexOf(...pair));
    this.chosen = this.ends(names);
    const target = this.shapeOf(this.chosen) ?? this.nodes[this.chosen[0]];
    byId("explorer").scrollIntoView();
    this.focus(target);
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.describe(this.chosen);
  }

  focus(target) {
    this.svg.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    target.tabIndex = 0;
    target.focus();
  }

  // Left and right go round the items; down and up go round the last item's edges, strongest first.
  press(event, ends) {
    if (ends.length === 1 || !ends.includes(this.anchor)) this.anchor = ends[0];
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) {
      const anchor = this.nodes[this.anchor];
      const own = [...this.links.children].filter((link) =>
        link.dataset.ends.split(",").includes(anchor.dataset.ends),
      );
      const [ring, from] = /Left|Right/.test(event.key)
        ? [this.nodes, anchor]
        : [[anchor, ...own.reverse()], event.target];
      this.focus(ring.at((ring.indexOf(from) + step) % ring.length));
    } else if (["Enter", " ", "Escape"].includes(event.key))
      this.choose(event.key === "Escape" ? [] : ends);
    else return;
    event.preventDefault();
  }

  describe(ends) {
    this.described = ends;
    const touches = (link) =>
      ends.every((end) => link.dataset.ends.split(",").includes(String(end)));
    for (const marked of all(".marked", this.svg)) marked.classList.remove("marked");
    const links =
      ends.length === 1 ? [...this.links.children].filter(touches) : [this.shapeOf(ends)];
    for (const marked of [...links, ...ends.map((end) => this.nodes[end])])
      marked?.classList.add("marked");
    this.links.setAttribute("class", ["", "of-item", "of-edge"][ends.length]);

    const named = ends.map((end) => {
      const { label, question } = this.items[end];
      return element("p", {}, element("strong", {}, label), question && `: ${question}`);
    });
    const toTable = () => {
      this.choose(ends);
      this.sheet.holder.scrollIntoView();
      (this.sheet.table.querySelector("tbody button") ?? this.sheet.search).focus();
    };
    const clear = () => {
      this.choose([]);
      this.focus(this.nodes[ends[0]]);
    };
    const tools = element(
      "p",
      { class: "tools" },
      button("Show in the table", toTable),
      button("Clear", clear),
    );
    const kept = String(ends) === String(this.chosen);
    const facts = ends.length === 2 ? this.edgeFacts(ends) : this.itemFacts(ends);
    byId("card").replaceChildren(...(ends.length ? [...named, ...facts, kept ? tools : ""] : []));
  }

  itemFacts([end]) {
    const { sheet } = this;
    const rows = this.items.flatMap(
      (_, other) => this.rowsOf.get(String([end, other].sort((a, b) => a - b))) ?? [],
    );
    const found = rows.filter((row) => sheet.found[row] && sheet.isSelected(row)).length;
    return [element("p", {}, `Findings among its edges: ${found ? counted(found) : "none"}.`)];
  }

  edgeFacts(ends) {
    const { sheet } = this;
    const rows = (this.rowsOf.get(String(ends)) ?? []).filter((row) => sheet.isSelected(row));
    const columns = sheet
      .shownColumns()
      .slice(1)
      .filter((column) => !column.extra);
    const filledIn = (row) => columns.filter((column) => column.cells[row]);
    const term = (column, row) => [
      element("dt", {}, headingOf(column)),
      element("dd", {}, column.cells[row]),
    ];
    const whole = (row) =>
      element("dl", {}, ...filledIn(row).flatMap((column) => term(column, row)));
    const words = (row) =>
      filledIn(row).flatMap((column) => (column.numeric ? [] : column.cells[row]));
    const short = (row) => element("p", {}, words(row).join("; "));
    const absent =
      sheet.total > sheet.rows.length
        ? "Not a finding; the exports have its row if it was tested."
        : "Not tested.";
    const remarks = [
      !rows.length && absent,
      ...new Set(rows.slice(0, LISTED_ROWS).map((row) => sheet.footnotes[row])),
      rows.length > LISTED_ROWS &&
        `The table has ${counted(rows.length - LISTED_ROWS)} more comparisons.`,
      !this.shapeOf(ends) && "This view does not draw this edge.",
    ];
    return [
      ...rows.slice(0, LISTED_ROWS).map(rows.length > 1 ? short : whole),
      ...remarks.filter(Boolean).map((text) => element("p", { class: "aside" }, text)),
    ];
  }
}
