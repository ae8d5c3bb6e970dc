// Draws the page from the address, and follows links within it.

function draw() {
  byId("externals").checked = showsExternals();
  drawRankings();
  drawFinder();
  drawExplorer();
}

function followAddress() {
  readAddress();
  draw();
  // After Back or a reload, the browser itself scrolls to where the reader was.
  if (history.state !== "seen") reveal();
  history.replaceState("seen", "");
}

// Brings the section or the file that the address names into view.
function reveal() {
  const section = byId(address.get("section"));
  if (section) {
    section.scrollIntoView();
    (section.id === "search" ? byId("query") : section).focus({ preventScroll: true });
  } else if (address.has("file")) {
    byId("chosen").scrollIntoView({ block: "nearest" });
    byId("chosen-name").focus();
  }
}

// A link names a section or a file. The other choices in the address stay.
function followLink(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const target = link.hash.slice(1);
  const changes = byId(target)
    ? { section: target }
    : { ...FRESH_LISTS, section: null, ...Object.fromEntries(new URLSearchParams(target)) };
  changeAddress(changes, { isNewStep: true });
  reveal();
}

addEventListener("hashchange", followAddress);
addEventListener("click", followLink);
byId("externals").addEventListener("input", ({ target }) => {
  changeAddress({ externals: target.checked ? "on" : "off" });
});
document.body.classList.add("has-scripts");
followAddress();
