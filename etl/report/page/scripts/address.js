// All that the reader has chosen is kept in the address, by name, and the page is drawn from the
// address alone. So a link, a reload and the Back button all give the same view.

// Safari stops a page that writes its history more than a few times a second.
const PAUSE_IN_TYPING_MS = 400;

let address;
let pendingWrite = null;

function readAddress() {
  dropPendingWrite();
  const pairs = [...new URLSearchParams(location.hash.slice(1))];
  address = new URLSearchParams(pairs.filter(([, value]) => value));
}

const asHash = (parameters) => `#${new URLSearchParams(parameters)}`.replaceAll("%2F", "/");

// Takes the new value of each key: a text, a list of texts, or null to remove it. A new step is
// one that the Back button undoes.
function changeAddress(changes, { isNewStep = false, isTyping = false } = {}) {
  if (isNewStep && pendingWrite) writeAddress(); // Back must find what was typed
  for (const [key, values] of Object.entries(changes)) {
    address.delete(key);
    for (const value of [values].flat()) if (value) address.append(key, value);
  }
  dropPendingWrite();
  if (isTyping) pendingWrite = setTimeout(writeAddress, PAUSE_IN_TYPING_MS);
  else if (isNewStep && asHash(address) !== location.hash) {
    history.pushState("seen", "", asHash(address));
  } else writeAddress();
  draw();
}

function writeAddress() {
  dropPendingWrite();
  history.replaceState("seen", "", asHash(address));
}

function dropPendingWrite() {
  clearTimeout(pendingWrite);
  pendingWrite = null;
}

function showsExternals() {
  const isChosen = address.has("externals") && hasExternals;
  return isChosen ? address.get("externals") === "on" : data.externals;
}

const isShown = (file) => !isExternal(file) || showsExternals();
