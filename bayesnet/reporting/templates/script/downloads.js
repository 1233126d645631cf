// Taking things away: figures as SVG and PNG, tables as CSV, and the methods by the clipboard.
const PNG_SCALE = 300 / 96;
const PNG_PIXELS = 16e6; // the largest canvas that a phone allows

const fileStem = (...parts) =>
  parts
    .join(" ")
    .toLowerCase()
    .match(/[\p{L}\p{N}_]+/gu)
    .join("-");

function save(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

async function savePng(source, name) {
  const image = element("img", { src: source });
  await image.decode();
  const scale = Math.min(PNG_SCALE, Math.sqrt(PNG_PIXELS / (image.width * image.height)));
  const canvas = element("canvas", {
    width: Math.floor(scale * image.width),
    height: Math.floor(scale * image.height),
  });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => save(blob, name));
}

// `source` gives the figure as a data address, at the time of the click.
function figureTools(name, source) {
  function saveSvg() {
    const [kind, content] = source().split(",");
    const bytes = kind.endsWith("base64") ? fromBase64(content) : decodeURIComponent(content);
    save(new Blob([bytes], { type: "image/svg+xml" }), `${name}.svg`);
  }
  const tool = (format, click) =>
    button(format, click, { "aria-label": `Download ${name} as ${format}` });
  return element(
    "p",
    { class: "tools" },
    "Download",
    tool("SVG", saveSvg),
    tool("PNG", () => savePng(source(), `${name}.png`)),
  );
}

// As in the package's own CSV files, an apostrophe keeps a spreadsheet from running text as a formula.
function csvField(value) {
  if (typeof value !== "string") return value ?? "";
  const risky = /^\s*[=+\-@]/.test(value) && !/^-\d+(\.\d+)?$/.test(value);
  return `"${risky ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

function saveCsv(columns, rows, name) {
  const fields = columns.flatMap((column) => column.values ?? [[column.heading, column.cells]]);
  const lines = [
    fields.map(([heading]) => heading),
    ...rows.map((row) => fields.map(([, values]) => values[row])),
  ];
  const text = lines.map((line) => `${line.map(csvField).join(",")}\r\n`).join("");
  save(new Blob(["\ufeff", text], { type: "text/csv" }), `${name}.csv`);
}

function copyTools(passage) {
  const outcome = element("span", { role: "status" });
  async function copy() {
    const text = all("h3, h4, p", passage).map((part) => part.textContent.trim());
    let copied = true;
    try {
      await navigator.clipboard.writeText(text.join("\n\n"));
    } catch {
      // A page served without https has no clipboard object.
      getSelection().selectAllChildren(passage);
      copied = document.execCommand("copy");
    }
    outcome.textContent = copied
      ? "Copied."
      : "The browser refused. The text is selected: copy it from the menu.";
  }
  return element("p", { class: "tools" }, button("Copy methods and references", copy), outcome);
}

function setUpDownloads() {
  for (const image of all("img[data-name]")) {
    image.closest(".picture").append(figureTools(image.dataset.name, () => image.src));
  }
  for (const passage of all(".methods")) passage.before(copyTools(passage));
}
