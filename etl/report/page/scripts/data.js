// What graph_data.py and render.py wrote into the page. A file is its place in `labels`, which
// are sorted, so comparing two files compares their names.

const data = JSON.parse(document.getElementById("data").textContent);
const { labels, kinds, texts } = data;
const fileNamed = new Map(labels.map((label, file) => [label, file]));

const hasExternals = kinds.includes("external");
const isExternal = (file) => kinds[file] === "external";
const baseName = (file) => labels[file].slice(labels[file].lastIndexOf("/") + 1);
