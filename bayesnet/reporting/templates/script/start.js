// Without the script, or if it fails, the page shows the tables as they are printed.
async function start() {
  const holders = all(".sheet");
  const source = (holder) => byId(holder.dataset.source) ?? holder;
  const unpacked = new Map(
    all(".sheet > script").map((script) => [script.parentElement, unpack(script)]),
  );
  const sheets = await Promise.all(holders.map((holder) => unpacked.get(source(holder))));
  const study = byId("study") && (await unpack(byId("study")));

  const drawing = study && new Drawing(study);
  const explorer = study && new Explorer(drawing);
  for (const content of all(".scroll > *")) scroller(content, content.parentElement);
  if (study?.choices.length) {
    setUpSelection(study.choices);
    selection.watch(() => byId("selected-networks").replaceChildren(...drawing.figures()));
  }
  const items = new Map(study?.items.map((item) => [item.name, item]));
  holders.forEach((holder, index) => {
    const sheet = new Sheet(holder, sheets[index], items, explorer?.reveal.bind(explorer));
    if (holder.id === EDGE_TABLE) explorer.connect(sheet);
  });
  setUpDownloads();
  document.body.classList.add("ready");
  setUpNavigation();
}

start();
