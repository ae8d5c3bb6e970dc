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
    const at = label.lastIndexOf(name);
    const nameStart = label.lastIndexOf("/") + 1;
    if (at < 0) return 0;
    return at === nameStart ? 3 : at > nameStart ? 2 : 1;
  };
}

// The best match comes first, and of equally good ones the project's own.
function filesMatching(typed) {
  const files = [...labels.keys()].sort((a, b) => isExternal(a) - isExternal(b));
  if (!plainName(typed)) return files;
  const scores = files.map(matching(typed));
  return files.filter((file) => scores[file]).sort((a, b) => scores[b] - scores[a]);
}
