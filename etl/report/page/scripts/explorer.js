// Finds a file, and lists what it pulls in or what pulls it in. A file is its place in the lists
// that search.py writes. Names reach the page only as text, never as markup.

const MOST_MATCHES = 50;
const ROWS_AT_ONCE = 100;
const STEPS_IN_PREVIEW = 4;

const byId = (id) => document.getElementById(id);
const graph = JSON.parse(byId("graph").textContent);
const { labels, kinds } = graph;
const includes = graph.stated.map((stated, file) =>
  [...stated, ...graph.deduced[file]].sort((a, b) => a - b),
);
const down = { direct: includes, unchained: graph.unchained };
const up = { direct: reversed(includes), unchained: reversed(graph.unchained) };

let chosen;
let rowLimit;

// The graph

function reversed(lists) {
  const result = lists.map(() => []);
  lists.forEach((headers, file) => headers.forEach((header) => result[header].push(file)));
  return result;
}

// Breadth first, so `previous` leads back along a shortest chain. Without a chain, depth is null.
function walk(start, direction) {
  const steps = new Map([[start, { file: start, depth: 0 }]]);
  for (const previous of steps.values()) {
    for (const file of direction.direct[previous.file]) {
      if (!steps.has(file)) steps.set(file, { file, depth: previous.depth + 1, previous });
    }
  }
  const chained = [...steps.values()].slice(1).sort((a, b) => a.depth - b.depth || a.file - b.file);
  const unchained = direction.unchained[start].map((file) => ({ file, depth: null }));
  return [...chained, ...unchained].filter((step) => isShown(step.file));
}

// From the including file to the header, whichever way the walk went.
function chainOf(step, direction) {
  const chain = [];
  for (let at = step; at; at = at.previous) chain.push(at.file);
  return direction === down ? chain.reverse() : chain;
}

const isShown = (file) => byId("externals").checked || kinds[file] !== "external";
const baseName = (file) => labels[file].slice(labels[file].lastIndexOf("/") + 1);
const folded = (text) => text.toLowerCase().replaceAll("\\", "/");
const typedIn = (id) => folded(byId(id).value.trim());
const labelHas = (file, text) => folded(labels[file]).includes(text);

// Pieces of the page

const number = (count) => count.toLocaleString("en");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const quiet = (text) => element("span", { className: "quiet" }, text);

function fileLink(file) {
  const label = labels[file];
  const cut = Math.max(label.lastIndexOf("/"), 0);
  return element(
    "a",
    { className: "file", href: `#file-${file}`, title: label },
    element("span", { className: "folder" }, label.slice(0, cut)),
    element("span", {}, label.slice(cut)),
  );
}

function fullChain(chain) {
  const list = element("ol", { start: 0 });
  chain.forEach((file, at) => {
    const isDeduced = at > 0 && graph.deduced[chain[at - 1]].includes(file);
    list.append(element("li", {}, fileLink(file), isDeduced ? quiet(" (deduced)") : ""));
  });
  return list;
}

function chainPreview(chain) {
  const between = chain.slice(1, -1);
  if (!between.length) return "direct";
  const names = between.slice(0, STEPS_IN_PREVIEW).map(baseName);
  if (between.length > names.length) names.push(`${number(between.length - names.length)} more`);
  return `via ${names.join(" → ")}`;
}

// The full chain is built when it is first opened, as it can be thousands of files long.
function chainCell(step, direction) {
  if (step.depth === null) return quiet("no known chain");
  const preview = chainPreview(chainOf(step, direction));
  const details = element("details", {}, element("summary", {}, preview));
  const fill = () => details.append(fullChain(chainOf(step, direction)));
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

function row(step, direction) {
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, fileLink(step.file)),
    element("td", { className: "count" }, step.depth === null ? "" : number(step.depth)),
    element("td", {}, chainCell(step, direction)),
  );
}

function caveats(direction) {
  if (direction === down && kinds[chosen] === "external") {
    return "This header is external, so Doxygen did not see what it includes.";
  }
  // Any file of the snapshot could be a missing includer.
  const level = direction === down ? graph.completeness[chosen] : document.body.dataset.completeness;
  const meaning = {
    exact: "This list is exact.",
    likely: "This list comes from graphs that show no sign of a cut (likely).",
    partial: "This list may be short (partial): the input does not show every #include.",
  }[level];
  const unnamed = direction === down && graph.unnamed[chosen];
  return unnamed ? `${meaning} Boxes of its map that no input names: ${number(unnamed)}.` : meaning;
}

// Drawing

function drawMatches() {
  const text = typedIn("query");
  const found = [...labels.keys()].filter((file) => isShown(file) && labelHas(file, text));
  const rank = (file) => {
    const name = folded(baseName(file));
    return (name === text) + name.startsWith(text) + name.includes(text);
  };
  const best = found.sort((a, b) => rank(b) - rank(a)).slice(0, MOST_MATCHES);
  byId("matches").replaceChildren(...best.map((file) => element("li", {}, fileLink(file))));
  byId("match-count").textContent = found.length
    ? `Showing ${best.length} of ${number(found.length)}.`
    : "No file matches.";
}

function drawChosen() {
  const below = walk(chosen, down);
  const above = walk(chosen, up);
  const [direction, steps] = byId("up").checked ? [up, above] : [down, below];
  const text = typedIn("filter");
  const wanted = steps.filter((step) => labelHas(step.file, text));
  const rows = wanted.slice(0, rowLimit).map((step) => row(step, direction));

  byId("chosen").hidden = false;
  byId("chosen-name").textContent = labels[chosen];
  byId("down-count").textContent = number(below.length);
  byId("up-count").textContent = number(above.length);
  byId("caveats").textContent = caveats(direction);
  byId("reached").replaceChildren(...rows);
  byId("more").hidden = rows.length === wanted.length;
  byId("more").textContent = `Show more (${number(wanted.length - rows.length)} left)`;
}

function drawFromTop() {
  if (chosen === undefined) return;
  rowLimit = ROWS_AT_ONCE;
  drawChosen();
  byId("reached").closest(".scroller").scrollTop = 0;
}

// Gives whether the address names a file.
function choose(hash) {
  const file = Number(/^#file-(\d+)$/.exec(hash)?.[1]);
  if (!(file in labels)) return false;
  chosen = file;
  byId("filter").value = "";
  byId(kinds[file] === "external" ? "up" : "down").checked = true;
  drawFromTop();
  return true;
}

function followAddress() {
  if (!choose(location.hash)) return;
  byId("search").scrollIntoView({ block: "nearest" });
  byId("chosen-name").focus({ preventScroll: true });
}

// Events

addEventListener("hashchange", followAddress);
addEventListener("click", ({ target }) => {
  // A link to the current address fires no hashchange.
  if (target.closest("a.file")?.hash === location.hash) followAddress();
});
byId("query").addEventListener("input", drawMatches);
byId("query").addEventListener("keydown", ({ key }) => {
  if (key === "Enter") byId("matches").querySelector("a")?.click();
});
byId("externals").addEventListener("input", drawMatches);
for (const id of ["externals", "down", "up", "filter"]) {
  byId(id).addEventListener("input", drawFromTop);
}
byId("more").addEventListener("click", () => {
  rowLimit *= 2;
  drawChosen();
});

drawMatches();
choose(document.querySelector("#heaviest a.file")?.hash);
followAddress();
