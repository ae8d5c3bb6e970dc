// Finds files by what was typed. It takes the spellings that the commands take, and a test holds
// the two together. Unlike the commands, it also finds part of a name, in any case.

const folded = (text) => text.normalize("NFC").toLowerCase().replaceAll("\\", "/");
const foldedLabels = labels.map(folded);

// `<vector>` and `"./src/a.h"` become `vector` and `src/a.h`, also while half typed.
function plainName(typed) {
  return folded(typed.trim().replace(/^[<"]|[>"]$/g, "")).replace(/^(\.\/)+/, "");
}

// Gives a function that says how well a file matches. 0 is not at all.
function matching(typed) {
  const name = plainName(typed);
  const asTyped = typed.trim();
  return (file) => {
    const label = foldedLabels[file];
    if (labels[file] === asTyped) return 7;
    if (label === name) return 6;
    if (label.endsWith(`/${name}`)) return 5;
    if (name.endsWith(`/${label}`)) return 4; // a whole path was pasted
    const nameStart = label.lastIndexOf("/") + 1;
    if (label.startsWith(name, nameStart)) return 3;
    if (label.includes(name, nameStart)) return 2;
    return label.includes(name) ? 1 : 0;
  };
}

// The best match comes first, and of equally good ones the project's own.
function filesMatching(typed) {
  const files = [...labels.keys()].sort((a, b) => isExternal(a) - isExternal(b));
  if (!plainName(typed)) return files;
  const scoreOf = matching(typed);
  const scores = new Map(files.map((file) => [file, scoreOf(file)]));
  return files.filter((file) => scores.get(file)).sort((a, b) => scores.get(b) - scores.get(a));
}
