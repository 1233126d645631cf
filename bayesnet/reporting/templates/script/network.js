// The interactive network: a panel of the selected comparison, linked both ways with the edge table.
const LISTED_ROWS = 4;

class Explorer {
  constructor(study) {
    Object.assign(this, study);
    this.svg = byId("network");
    this.place = new Map(this.items.map((item, index) => [item.name, index]));
    this.chosen = []; // the places of one item, or of an edge's two
    this.shown = { view: null, panel: 0 };
    this.links = shape("g", { fill: "none" });
    this.nodes = this.items.map((item, index) => this.node(item, index));
    this.nodes[0].tabIndex = 0;
    this.svg.append(this.links, ...this.nodes);

    const endsAt = (event) => event.target.closest("[data-ends]")?.dataset.ends.split(",").map(Number);
    for (const type of ["pointerover", "focusin"]) {
      this.svg.parentElement.addEventListener(type, (event) => this.describe(endsAt(event) ?? this.chosen));
    }
    this.svg.addEventListener("pointerleave", () => this.describe(this.chosen));
    this.svg.addEventListener("click", (event) => this.choose(endsAt(event) ?? []));
    this.svg.addEventListener("keydown", (event) => this.press(event, endsAt(event)));
    byId("drawing").append(figureTools("network", () => this.picture()));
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

  node({ label, lines, centre: [x, y], fill }, index) {
    const text = (line, row) => shape("text", { x, y: y + 0.35 + (row - (lines.length - 1) / 2) * this.lineHeight }, line);
    const spoken = [...new Set([lines.join(" "), label])].join(": ");
    const [rx, ry] = this.radii;
    const outline = shape("ellipse", { cx: x, cy: y, rx, ry, fill, stroke: "#555", "stroke-width": 0.07 });
    const attributes = { class: "node", "data-ends": index, role: "button", tabindex: -1, "aria-label": spoken };
    return shape("g", { ...attributes, "text-anchor": "middle" }, outline, ...lines.map(text));
  }

  line(d, stroke) {
    const [colour, opacity, dashed, halo, width, haloWidth] = this.strokes[stroke];
    const style = { stroke: colour, "stroke-width": width, "stroke-opacity": opacity };
    const dashes = dashed ? `${2.2 * Math.max(width, 0.2)} ${1.1 * Math.max(width, 0.2)}` : null;
    return [halo && shape("path", { d, stroke: halo, "stroke-width": haloWidth }), shape("path", { d, ...style, "stroke-dasharray": dashes })];
  }

  draw() {
    const views = this.views[selection.index ?? "all"];
    this.view = views.find((view) => view.name === this.shown.view) ?? views[0];
    this.panel = this.panels[this.view.panels[this.shown.panel] ?? this.view.panels[0]];
    const links = this.panel.edges.map((edge, index) => {
      const [i, j, d] = this.edges[edge];
      const label = `${this.items[i].label} with ${this.items[j].label}`;
      const attributes = { class: "link", "data-ends": [i, j], role: "button", tabindex: -1, "aria-label": label };
      return shape("g", attributes, shape("path", { d, class: "target" }), ...this.line(d, this.panel.strokes[index]));
    });
    this.links.replaceChildren(...links);
    if (!this.svg.querySelector("[tabindex='0']")) this.nodes[0].tabIndex = 0;
    byId("views").replaceChildren(...views.map((view) => this.switches(view)));
    byId("legend").replaceChildren(
      ...this.legend().map(([sample, text]) =>
        element("li", {}, sample && shape("svg", { viewBox: "0 -0.7 3 1.4", "aria-hidden": true }, sample), text),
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
      return button(this.panels[panel].title, show, { "aria-pressed": view === this.view && this.panels[panel] === this.panel });
    });
    return element("div", { role: "group", "aria-label": view.name }, element("span", {}, view.name), ...buttons);
  }

  legend() {
    const stroke = (index) => index !== null && shape("g", {}, ...this.line("M0 0H3", index));
    const disc = (fill) => shape("circle", { cx: 1.5, r: 0.6, fill, stroke: "#555", "stroke-width": 0.07 });
    return [
      ...this.view.guide.map(([index, text]) => [stroke(index), text]),
      ...this.communities.map(([name, fill]) => [disc(fill), name]),
    ];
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
      const own = [...this.links.children].filter((link) => link.dataset.ends.split(",").includes(anchor.dataset.ends));
      const [ring, from] = /Left|Right/.test(event.key) ? [this.nodes, anchor] : [[anchor, ...own.reverse()], event.target];
      this.focus(ring.at((ring.indexOf(from) + step) % ring.length));
    } else if (["Enter", " ", "Escape"].includes(event.key)) this.choose(event.key === "Escape" ? [] : ends);
    else return;
    event.preventDefault();
  }

  describe(ends) {
    const touches = (link) => ends.every((end) => link.dataset.ends.split(",").includes(String(end)));
    for (const marked of all(".marked", this.svg)) marked.classList.remove("marked");
    const links = ends.length === 1 ? [...this.links.children].filter(touches) : [this.shapeOf(ends)];
    for (const marked of [...links, ...ends.map((end) => this.nodes[end])]) marked?.classList.add("marked");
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
    const tools = element("p", { class: "tools" }, button("Show in the table", toTable), button("Clear", clear));
    const kept = String(ends) === String(this.chosen);
    const facts = ends.length === 2 ? this.edgeFacts(ends) : this.itemFacts(ends);
    byId("card").replaceChildren(...(ends.length ? [...named, ...facts, kept ? tools : ""] : []));
  }

  itemFacts([end]) {
    const { sheet } = this;
    const rows = this.items.flatMap((_, other) => this.rowsOf.get(String([end, other].sort((a, b) => a - b))) ?? []);
    const found = rows.filter((row) => sheet.found[row] && sheet.isSelected(row)).length;
    return [element("p", {}, `Findings among its edges: ${found ? counted(found) : "none"}.`)];
  }

  edgeFacts(ends) {
    const { sheet } = this;
    const rows = (this.rowsOf.get(String(ends)) ?? []).filter((row) => sheet.isSelected(row));
    const columns = sheet.columns.slice(1).filter((column) => !column.extra);
    const whole = (row) =>
      element("dl", {}, ...columns.flatMap(({ heading, cells }) => [element("dt", {}, heading), element("dd", {}, cells[row])]));
    const short = (row) => element("p", {}, columns.filter((column) => !column.numeric && column.cells[row]).map(({ cells }) => cells[row]).join("; "));
    const absent = sheet.total > sheet.rows.length ? "Not a finding; the exports have its row if it was tested." : "Not tested.";
    const remarks = [
      !rows.length && absent,
      rows.length > LISTED_ROWS && `The table has ${counted(rows.length - LISTED_ROWS)} more comparisons.`,
      !this.shapeOf(ends) && "This view does not draw this edge.",
    ];
    return [
      ...rows.slice(0, LISTED_ROWS).map(rows.length > 1 ? short : whole),
      ...remarks.filter(Boolean).map((text) => element("p", { class: "aside" }, text)),
    ];
  }

  // The panel as a file of its own, with its title and legend.
  picture() {
    const entries = [...this.legend(), ...this.key.map((line) => [null, line])];
    const pitch = Math.min(this.side, 5 + 0.6 * Math.max(0, ...entries.map(([, text]) => text.length)));
    const across = Math.floor(this.side / pitch);
    const legend = entries.map(([sample, text], index) => {
      const transform = `translate(${(index % across) * pitch} ${this.side + 1.5 * (1 + Math.floor(index / across))})`;
      return shape("g", { transform }, sample, shape("text", { x: sample ? 3.6 : 0, y: 0.35 }, text));
    });
    const [width, height] = [this.side + 2, this.side + 5 + 1.5 * Math.ceil(entries.length / across)];
    const frame = { viewBox: `-1 -3 ${width} ${height}`, width: 16 * width, height: 16 * height };
    const title = shape("text", { y: -1.2, "font-size": 1.2 }, `${this.view.name}: ${this.panel.title}`);
    const drawn = [...this.svg.cloneNode(true).children];
    const svg = shape("svg", { ...frame, "font-size": 1, "font-family": "sans-serif" }, title, ...drawn, ...legend);
    for (const target of all(".target", svg)) target.remove();
    return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  }
}
