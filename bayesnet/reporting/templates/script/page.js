// What every part of the page shares: elements, packed data, the selection and the navigation.
// Labels are the user's text, so they reach the page only as text nodes and attribute values.
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (n) => n.toLocaleString("en");

function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== null && value !== undefined) made.setAttribute(name, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

const element = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const button = (text, click, attributes = {}) =>
  element("button", { type: "button", click, ...attributes }, text);
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

function unpack(holder) {
  const zipped = new Blob([fromBase64(holder.textContent)]).stream();
  return new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).json();
}

// The comparison that the page shows, by its place in `choices`; null is all of them.
// It lives in the history entry alone, so Back and a reload cannot leave parts that disagree.
const selection = {
  choices: [],
  index: null,
  watchers: [],

  get choice() {
    return this.choices[this.index];
  },

  indexOf(first, second) {
    return this.choices.findIndex(({ pair: [a, b] }) => a === first && b === second);
  },

  watch(watcher) {
    this.watchers.push(watcher);
    watcher();
  },

  choose(index) {
    if (index === this.index || !this.choices.length) return;
    history.pushState({ comparison: index }, "");
    this.restore();
  },

  restore() {
    // A link within the page makes an entry with no state, which keeps what was selected.
    if (!history.state) history.replaceState({ comparison: this.index }, "");
    const { comparison } = history.state;
    const index = this.choices[comparison] ? comparison : null;
    if (index === this.index) return;
    this.index = index;
    for (const watcher of this.watchers) watcher();
  },
};

function setUpSelection(choices) {
  const menu = byId("comparison");
  menu.append(...choices.map(({ name }, value) => element("option", { value }, name)));
  selection.choices = choices;
  selection.restore();
  addEventListener("popstate", () => selection.restore());
  menu.addEventListener("change", () =>
    selection.choose(menu.value === "all" ? null : Number(menu.value)),
  );
  selection.watch(() => {
    menu.value = selection.index ?? "all";
    document.body.classList.toggle("selected", selection.index !== null);
    byId("selected-name").textContent = selection.choice?.name;
    byId("selected-answer").textContent = selection.choice?.answer;
    const caveats = selection.choice?.caveats ?? [];
    byId("selected-caveats").replaceChildren(
      ...caveats.map((text) => element("p", { class: "caveat" }, text)),
    );
    for (const part of all("[data-for]")) {
      part.classList.toggle("elsewhere", !part.dataset.for.split(" ").includes(menu.value));
    }
  });
}

function setUpNavigation() {
  const sections = all("main > section[id]");
  const links = sections.map((section) =>
    element(
      "a",
      { href: `#${section.id}` },
      section.dataset.nav ?? section.querySelector("h2").textContent,
    ),
  );
  const strip = byId("sections");
  strip.append(...links);
  const bar = strip.parentElement;
  new ResizeObserver(() =>
    document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`),
  ).observe(bar);

  function markCurrent() {
    const passed = sections.findLastIndex(
      (section) => section.getBoundingClientRect().top < innerHeight / 3,
    );
    const current = links[Math.max(passed, 0)];
    if (!current || current.hasAttribute("aria-current")) return;
    for (const link of links) link.removeAttribute("aria-current");
    current.setAttribute("aria-current", "location");
    strip.scrollLeft =
      current.offsetLeft - strip.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
  }
  addEventListener("scroll", markCurrent, { passive: true });
  markCurrent();
}

// What scrolls sideways must be within reach of the keyboard; what fits need not be a stop.
const overflowing = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const box = target.closest(".scroll");
    if (box?.scrollWidth > box?.clientWidth) box.tabIndex = 0;
    else box?.removeAttribute("tabindex");
  }
});

function scroller(content, box = element("div", { class: "scroll" }, content)) {
  for (const each of [content, box]) overflowing.observe(each);
  return box;
}
