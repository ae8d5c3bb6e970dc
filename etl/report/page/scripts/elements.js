// Small pieces of the page. Names reach it only as text, never as markup.

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const withDecimals = (value, minimumFractionDigits) =>
  value.toLocaleString("en", { minimumFractionDigits });
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const quiet = (text) => element("span", { className: "quiet" }, text);

// The same link as file_link in parts.html. `show` is "headers" or "includers".
function fileLink(file, { show, line } = {}) {
  const name = baseName(file);
  const folder = labels[file].slice(0, labels[file].length - name.length);
  return element(
    "a",
    { className: "file", href: asHash({ file: labels[file], ...(show && { show }) }) },
    element("span", { className: "folder" }, folder),
    element("span", {}, name, line ? quiet(`:${line}`) : ""),
  );
}

// Gives a function that calls `compute` only when its arguments differ from those of the last call.
function remembering(compute) {
  let lastArguments, lastResult;
  return (...given) => {
    if (!lastArguments || given.some((value, at) => value !== lastArguments[at])) {
      lastResult = compute(...given);
      lastArguments = given;
    }
    return lastResult;
  };
}
