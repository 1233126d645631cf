// Drawing a network from the study's positions, paths and strokes. Lengths are in ems of the labels.
const PIXELS_PER_EM = 16;
const LETTER_WIDTH = 0.62;
const LEGEND_LINE = 1.5;
const OUTLINE = { stroke: "#555", "stroke-width": 0.07 };

class Drawing {
  constructor(study) {
    Object.assign(this, study);
  }

  node({ lines, centre: [x, y], fill }) {
    const [rx, ry] = this.radii;
    const baseline = (row) => y + 0.35 + (row - (lines.length - 1) / 2) * this.lineHeight;
    const texts = lines.map((line, row) =>
      shape("text", { x, y: baseline(row), "text-anchor": "middle" }, line),
    );
    return [shape("ellipse", { cx: x, cy: y, rx, ry, fill, ...OUTLINE }), ...texts];
  }

  line(d, stroke) {
    const [colour, opacity, dashed, halo, width, haloWidth] = this.strokes[stroke];
    const style = { stroke: colour, "stroke-width": width, "stroke-opacity": opacity };
    const dashes = dashed ? [2.2, 1.1].map((length) => length * Math.max(width, 0.2)) : null;
    const under = halo
      ? [shape("path", { d, fill: "none", stroke: halo, "stroke-width": haloWidth })]
      : [];
    return [...under, shape("path", { d, fill: "none", ...style, "stroke-dasharray": dashes })];
  }

  // Each entry is a sample, three ems long, or nothing; and its text.
  legend(view) {
    const stroke = (index) => index !== null && shape("g", {}, ...this.line("M0 0H3", index));
    const disc = (fill) => shape("circle", { cx: 1.5, r: 0.6, fill, ...OUTLINE });
    return [
      ...view.guide.map(([index, text]) => [stroke(index), text]),
      ...this.communities.map(([name, fill]) => [disc(fill), name]),
    ];
  }

  // Panels side by side as a file of their own, with titles and the legend.
  picture(view, panels) {
    const at = (x, y, ...parts) => shape("g", { transform: `translate(${x} ${y})` }, ...parts);
    const length = ([sample, text]) => (sample ? 3.6 : 0) + LETTER_WIDTH * text.length + 1;
    const entries = [...this.legend(view), ...this.key.map((line) => [null, line])];
    const pitch = Math.max(
      this.side + 2,
      ...panels.map(({ title }) => 1.2 * length([null, title])),
    );
    const width = Math.max(pitch * panels.length, ...entries.map(length));
    const drawn = panels.map(({ title, edges, strokes }, place) => {
      const heading = shape(
        "text",
        { x: this.side / 2, y: -1, "font-size": 1.2, "text-anchor": "middle" },
        title,
      );
      const lines = edges.flatMap((edge, index) => this.line(this.edges[edge][2], strokes[index]));
      const left = (width * (place + 0.5)) / panels.length - this.side / 2;
      return at(
        left,
        3,
        heading,
        shape("g", {}, ...lines),
        ...this.items.flatMap((item) => this.node(item)),
      );
    });
    let [x, y] = [0, this.side + 3 + LEGEND_LINE];
    for (const entry of entries) {
      if (x + length(entry) > width) [x, y] = [0, y + LEGEND_LINE];
      drawn.push(
        at(x + 0.5, y, entry[0], shape("text", { x: entry[0] ? 3.6 : 0, y: 0.35 }, entry[1])),
      );
      x += length(entry);
    }
    const height = y + LEGEND_LINE;
    const frame = {
      viewBox: `0 0 ${width} ${height}`,
      width: PIXELS_PER_EM * width,
      height: PIXELS_PER_EM * height,
    };
    const font = {
      "font-size": 1,
      "font-family": "sans-serif",
      "text-rendering": "geometricPrecision",
    };
    const text = new XMLSerializer().serializeToString(
      shape("svg", { ...frame, ...font }, ...drawn),
    );
    return { source: `data:image/svg+xml,${encodeURIComponent(text)}`, width: frame.width };
  }

  // The selected comparison's networks, which take the place of the figures of all groups.
  figures() {
    return (this.views[selection.index] ?? []).map((view) => {
      const panels = view.panels.map((panel) => this.panels[panel]);
      const { source, width } = this.picture(view, panels);
      const alt = `${view.name}: ${panels.map((panel) => panel.title).join(", ")}`;
      const image = element("img", {
        src: source,
        alt,
        width: Math.round(width),
        style: `--width: ${0.8 * width}px`,
      });
      const tools = figureTools(fileStem(view.kind, ...selection.choice.sides), () => source);
      const picture = element("div", { class: "picture" }, scroller(image), tools);
      return element(
        "figure",
        {},
        element("h3", {}, view.name),
        picture,
        element("figcaption", {}, this.captions[view.kind]),
      );
    });
  }
}
