// The chosen file: what it pulls in or what pulls it in, and how sure that is.

const FIRST_PAGES = { "sure.page": null, "possible.page": null };
const FRESH_LISTS = { show: null, filter: null, chain: null, ...FIRST_PAGES };

// Undefined if the address names a file that this report lacks.
const chosenFile = () => (address.has("file") ? fileNamed.get(address.get("file")) : data.firstFile);

// Unless the address says which, a file opens on the list that has something in it.
function chosenDirection(file) {
  const unasked = !hasSteps(file, down) && kinds[file] !== "source" ? "includers" : "headers";
  return (address.get("show") ?? unasked) === "includers" ? up : down;
}

function reachedTable(name, isPossible) {
  const isUpward = () => chosenDirection(chosenFile()) === up;
  const chain = ({ file }) => {
    const ends = isUpward() ? [file, chosenFile()] : [chosenFile(), file];
    return chainCell(chainBetween(...ends, { isPossible }), labels[file]);
  };
  // A click goes on upward for as long as there is something above.
  const leadsUp = (file) => isUpward() && kinds[file] !== "source" && hasSteps(file, up);
  const link = ({ file }) => fileLink(file, { show: leadsUp(file) ? "includers" : undefined });
  const count = (title, kind, value) => {
    return { title, kind, value, cell: (row) => (value(row) === null ? "" : number(value(row))) };
  };
  const columns = [
    { title: "File", kind: "name", value: (row) => row.file, cell: link },
    count("Depth", "depth", (row) => row.depth),
    ...(data.hasSizes ? [count("Own lines", "count", (row) => data.ownLines[row.file])] : []),
    { title: "Shortest chain", kind: "chain", cell: chain },
  ];
  return new Table(byId(name), name, columns, { pageSize: data.pageSize });
}

const tables = { sure: reachedTable("sure", false), possible: reachedTable("possible", true) };
const reachedBothWays = remembering((file) => ({
  below: reachedFrom(file, down),
  above: reachedFrom(file, up),
}));
// The switch for external headers never hides a line that the chosen file itself has.
const isListed = ({ file, depth }) => isShown(file) || (depth === 1 && !isExternal(chosenFile()));
// The last argument is there so that the switch renews the lists.
const filtered = remembering((reached, typed, _externals) => {
  const matches = matching(typed);
  const [sure, possible] = [reached.sure, reached.possible].map((rows) =>
    rows.filter(({ file }) => matches(file)),
  );
  return {
    sure: sure.filter(isListed),
    possible: possible.filter(isListed),
    hiddenCount: [...sure, ...possible].filter((row) => !isListed(row)).length,
  };
});

function sizeOf(file) {
  const [own, total] = [data.ownLines[file], data.totalLines[file]];
  if (own === null) return "";
  const headers = data.externalsHaveSizes ? "all" : "the project's headers";
  const whole = total === null ? "" : `, and ${number(total)} with ${headers} that it pulls in`;
  return `${counted(own, "line")} of its own${whole}.`;
}

function caveatsOn(file, direction) {
  const notes = direction === up ? data.includersNotes[kinds[file]] : data.headersNotes[file];
  return notes.map((note) => texts[note]).join(" ");
}

function drawExplorer() {
  const file = chosenFile();
  byId("chosen-name").textContent = address.get("file") ?? labels[file] ?? "";
  byId("not-found").hidden = file !== undefined;
  byId("chosen-lists").hidden = file === undefined;
  if (file === undefined) return;

  const direction = chosenDirection(file);
  const { below, above } = reachedBothWays(file);
  const reached = direction === up ? above : below;
  const typed = address.get("filter") ?? "";
  const rows = filtered(reached, typed, showsExternals());
  const countShown = (list) => list.filter(isListed).length;
  const sourceCount = above.sure.filter((row) => kinds[row.file] === "source").length;

  byId("chosen-size").textContent = sizeOf(file);
  byId(direction === up ? "includers" : "headers").checked = true;
  byId("headers-count").textContent = number(countShown(below.sure));
  byId("includers-count").textContent = number(countShown(above.sure));
  byId("sources-count").textContent = sourceCount ? `(${counted(sourceCount, "source")})` : "";
  byId("filter").value = typed;
  byId("caveats").textContent = caveatsOn(file, direction);
  byId("filtered").hidden = !typed;
  byId("filtered").textContent =
    `The filter keeps ${number(rows.sure.length)} of ${number(countShown(reached.sure))}. ` +
    hiddenMatches(rows.hiddenCount);
  byId("possible-part").hidden = !rows.possible.length;
  byId("possible-title").textContent =
    `${direction === up ? "Possibly pulled in by" : "Possibly pulls in"} ` +
    `${number(rows.possible.length)} more`;
  tables.sure.draw(rows.sure);
  tables.possible.draw(rows.possible);
  drawOpenChains();
}

// The file goes into the address too, as the page may have opened on it unasked.
const changeLists = (changes, how) =>
  changeAddress({ file: labels[chosenFile()], ...changes, ...FIRST_PAGES }, how);

for (const show of ["headers", "includers"]) {
  byId(show).addEventListener("input", () => changeLists({ show, chain: null }));
}
byId("filter").addEventListener("input", ({ target }) => {
  changeLists({ filter: target.value }, { isTyping: true });
});
