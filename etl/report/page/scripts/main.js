// Draws the page from the address, and follows links within it.

function draw() {
  byId("externals").checked = showsExternals();
  drawRankings();
  drawFinder();
  drawExplorer();
}

function followAddress() {
  address = readAddress();
  draw();
  // After Back or a reload, the browser itself scrolls to where the reader was.
  if (history.state !== "seen" && address.has("file")) revealChosenFile();
  history.replaceState("seen", "");
}

function followLink(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const section = byId(link.hash.slice(1));
  if (!section) return chooseFile(link.hash);
  // Going there by the address would lose the choices that it holds.
  section.scrollIntoView();
  section.focus({ preventScroll: true });
}

addEventListener("hashchange", followAddress);
addEventListener("click", followLink);
byId("externals").addEventListener("input", ({ target }) => {
  changeAddress({ externals: target.checked ? "on" : "off" });
});
document.body.classList.add("has-scripts");
followAddress();
