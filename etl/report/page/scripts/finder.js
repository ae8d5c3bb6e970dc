// The search box, and the files that match it.

const matchTable = new Table(
  byId("matches"),
  "matches",
  [{ title: "File", kind: "name", cell: (file) => fileLink(file) }],
  { pageSize: data.pageSize },
);
const allMatches = remembering(filesMatching);
// The second argument is there so that the switch for external headers renews the list.
const shownMatches = remembering((files, _externals) => files.filter(isShown));

function hiddenMatches(count) {
  const matches = count === 1 ? "1 match" : `${number(count)} matches`;
  return count ? `The switch for external headers hides ${matches}.` : "";
}

function drawFinder() {
  const typed = address.get("find") ?? "";
  const found = allMatches(typed);
  const shown = shownMatches(found, showsExternals());
  byId("query").value = typed;
  matchTable.draw(shown);
  const hidden = typed ? hiddenMatches(found.length - shown.length) : "";
  byId("no-match").textContent = found.length ? hidden : "No file of this report matches.";
}

byId("query").addEventListener("input", ({ target }) => {
  changeAddress({ find: target.value, "matches.page": null }, { isTyping: true });
});
byId("query").addEventListener("keydown", ({ key }) => {
  if (key === "Enter") byId("matches").querySelector("a")?.click();
});
