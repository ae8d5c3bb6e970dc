// Shows the chain of includes behind a row. The address lists the rows whose chain is open.

const NAMES_IN_PREVIEW = 3;

function chainPreview(chain) {
  const between = chain.slice(1).map((step) => step.file);
  if (!between.length) return "direct";
  const names = between.slice(0, NAMES_IN_PREVIEW).map(baseName);
  if (between.length > names.length) names.push(`${number(between.length - names.length)} more`);
  return `via ${names.join(" → ")}`;
}

// Each file with the line that includes the next one, and then the header.
function fullChain(chain) {
  const item = ({ file, line, note }) =>
    element("li", {}, fileLink(file, { line }), note ? quiet(` ${note}`) : "");
  return element("ol", {}, ...chain.map(item), item({ file: chain.at(-1).header }));
}

function chainCell(chain, label) {
  if (!chain.length) return quiet("the input shows no chain");
  const doubtful = chain.find((step) => step.isPossible);
  const place = doubtful && baseName(doubtful.file) + (doubtful.line ? `:${doubtful.line}` : "");
  const cause = doubtful ? quiet(` (${place} ${doubtful.note})`) : "";
  const summary = element("summary", {}, chainPreview(chain), cause);
  const details = element("details", {}, summary);
  details.dataset.chain = label;
  // It is built when first opened, as a chain can be thousands of files long.
  details.addEventListener("toggle", () => details.append(fullChain(chain)), { once: true });
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    const others = address.getAll("chain").filter((other) => other !== label);
    changeAddress({ file: labels[chosenFile()], chain: details.open ? others : [...others, label] });
  });
  return details;
}

function drawOpenChains() {
  const open = address.getAll("chain");
  for (const details of document.querySelectorAll("[data-chain]")) {
    details.open = open.includes(details.dataset.chain);
  }
}
