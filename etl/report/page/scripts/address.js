// All that the reader has chosen is kept in the address, by name, and the page is drawn from the
// address alone. So a link, a reload and the Back button all give the same view.

let address = readAddress();

function readAddress() {
  const pairs = [...new URLSearchParams(location.hash.slice(1))];
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

const asHash = (parameters) => `#${new URLSearchParams(parameters)}`.replaceAll("%2F", "/");

// Takes the new value of each key: a text, a list of texts, or null to remove it. A new step is
// one that the Back button undoes.
function changeAddress(changes, { isNewStep = false } = {}) {
  for (const [key, values] of Object.entries(changes)) {
    address.delete(key);
    for (const value of [values].flat()) if (value) address.append(key, value);
  }
  const hash = asHash(address);
  if (isNewStep && hash !== location.hash) history.pushState("seen", "", hash);
  else history.replaceState("seen", "", hash);
  draw();
}

function showsExternals() {
  const isChosen = address.has("externals") && hasExternals;
  return isChosen ? address.get("externals") === "on" : data.externals;
}

const isShown = (file) => !isExternal(file) || showsExternals();
