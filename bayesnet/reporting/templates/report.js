"use strict";
// Labels are the user's text, so they reach the page only through textContent.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const questions = new Map(data.items.map((item) => [item.name, item.wording ?? ""]));

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function shape(tag, attributes) {
  const made = document.createElementNS(byId("network").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function setUpNetwork() {
  const network = byId("network");
  const tooltip = byId("tooltip");
  const nodes = [...network.querySelectorAll("ellipse")];
  const at = (item, axis) => nodes[item].getAttribute(axis);

  function draw(view) {
    const links = view.edges.map(([i, j, colour, width, opacity, dashed]) => {
      const ends = { x1: at(i, "cx"), y1: at(i, "cy"), x2: at(j, "cx"), y2: at(j, "cy") };
      const stroke = {
        stroke: colour,
        "stroke-width": width,
        "stroke-opacity": opacity,
        "stroke-dasharray": dashed ? "0.7 0.35" : "none",
      };
      const link = shape("g", { class: "link", "data-ends": `${i},${j}` });
      link.append(shape("line", { ...ends, class: "target" }), shape("line", { ...ends, ...stroke }));
      return link;
    });
    byId("links").replaceChildren(...links);
  }

  function describeItem(index) {
    const { name, wording } = data.items[index];
    const line = element("div");
    line.append(element("strong", name), wording && wording !== name ? `: ${wording}` : "");
    return line;
  }

  function describeTest(row) {
    const cell = (heading) => data.columns.findLast((column) => column.heading.startsWith(heading));
    const evidence = ["adj. p", "posterior", "P(differs)", "verdict"]
      .map(cell)
      .filter(Boolean)
      .map((column) => `${column.heading}: ${column.cells[row]}`);
    const pair = data.groups.length > 2 ? `${data.columns[2].cells[row]} − ${data.columns[3].cells[row]}: ` : "";
    return element("div", pair + evidence.join("; "), "question");
  }

  function describeLink(ends) {
    const { weights, rows } = data.links[ends];
    return [
      ...ends.split(",").map(describeItem),
      ...data.groups.map((group, index) => element("div", `${group}: ${weights[index]}`)),
      ...(rows.length ? rows.slice(0, 3).map(describeTest) : [element("div", "Not tested", "question")]),
    ];
  }

  function point(event) {
    const link = event.target.closest(".link");
    const item = event.target.closest(".node")?.dataset.item;
    for (const other of byId("links").children) {
      other.classList.toggle("dimmed", !!item && !other.dataset.ends.split(",").includes(item));
    }
    tooltip.hidden = !link && !item;
    if (tooltip.hidden) return;
    tooltip.replaceChildren(...(link ? describeLink(link.dataset.ends) : [describeItem(item)]));
    const inside = (start, size, limit) => `${Math.max(4, Math.min(start + 14, limit - size - 4))}px`;
    tooltip.style.left = inside(event.clientX, tooltip.offsetWidth, document.documentElement.clientWidth);
    tooltip.style.top = inside(event.clientY, tooltip.offsetHeight, window.innerHeight);
  }

  data.views.forEach((view, index) => {
    const radio = Object.assign(element("input"), { type: "radio", name: "view", checked: !index });
    radio.addEventListener("change", () => draw(view));
    const label = element("label");
    label.append(radio, ` ${view.title}`);
    byId("views").append(label);
  });
  network.addEventListener("pointerover", point);
  network.addEventListener("mouseleave", point);
  window.addEventListener("scroll", () => (tooltip.hidden = true));
  draw(data.views[0]);
}

function setUpTable() {
  const pageSize = Number(byId("data").dataset.pageSize);
  const table = byId("edge-table").querySelector("table");
  const headings = [...table.tHead.rows[0].cells];
  const words = data.columns.filter((column) => !column.order);
  const searchable = words[0].cells.map((_, row) => {
    const cells = words.map((column) => column.cells[row]);
    return [...cells, questions.get(cells[0]), questions.get(cells[1])].join("\n").toLowerCase();
  });
  const rows = [...searchable.keys()];
  let limit = pageSize;

  // Only the rows in view are in the page, which keeps thousands of edges quick.
  function render() {
    const sought = byId("search").value.toLowerCase().split(/\s+/);
    const matches = rows.filter((row) => sought.every((word) => searchable[row].includes(word)));
    const lines = matches.slice(0, limit).map((row) => {
      const line = element("tr");
      for (const { cells, order } of data.columns) line.append(element("td", cells[row], order ? "number" : ""));
      for (const end of [line.cells[0], line.cells[1]]) end.title = questions.get(end.textContent) ?? "";
      return line;
    });
    table.tBodies[0].replaceChildren(...lines);
    const [shown, total] = [lines.length, matches.length].map((n) => n.toLocaleString("en"));
    byId("shown").textContent = `Showing ${shown} of ${total}${matches.length < rows.length ? " matching" : ""} rows.`;
    byId("more").hidden = lines.length === matches.length;
  }

  function sortBy(heading, { cells, order }) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const { compare } = new Intl.Collator("en", { numeric: true });
    const byNumber = (a, b) => (order[a] === null) - (order[b] === null) || sign * (order[a] - order[b]);
    rows.sort(order ? byNumber : (a, b) => sign * compare(cells[a], cells[b]));
    render();
  }

  headings.forEach((heading, index) => {
    heading.replaceChildren(element("button", heading.textContent));
    heading.addEventListener("click", () => sortBy(heading, data.columns[index]));
  });
  byId("search").addEventListener("input", () => {
    limit = pageSize;
    render();
  });
  byId("more").addEventListener("click", () => {
    limit += 8 * pageSize;
    render();
  });
  render();
}

setUpNetwork();
setUpTable();
