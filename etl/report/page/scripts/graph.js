// Walks the direct includes, which are far fewer than the pairs that they imply. The answers are
// those of `etl headers`, `etl includers` and `etl why`, and a test holds them together.

// A chain is better for having fewer possible steps, and then for having fewer steps. One number
// holds both, as no chain has more steps than there are files.
const POSSIBLE_STEP_COST = labels.length + 1;
const costOf = (step) => 1 + (step.isPossible ? POSSIBLE_STEP_COST : 0);
const stepsIn = (cost) => cost % POSSIBLE_STEP_COST;

// A direction has each file's steps, the files that it is known to reach by an unknown chain, and
// the end of a step that leads onward.
const down = { steps: labels.map(() => []), unchained: data.unchained, end: "header" };
const up = { steps: labels.map(() => []), unchained: labels.map(() => []), end: "file" };

data.steps.forEach(([file, header, line, note, isPossible], id) => {
  const step = { id, file, header, line, note: texts[note], isPossible: Boolean(isPossible) };
  down.steps[file].push(step);
  up.steps[header].push(step);
});
data.unchained.forEach((headers, file) => {
  for (const header of headers) up.unchained[header].push(file);
});
const hasSteps = (file, { steps, unchained }) => steps[file].length + unchained[file].length > 0;
const hasPossibleSteps = data.steps.some(([, , , , isPossible]) => isPossible);

// A header can include different things in different sources. This gives a test for whether a
// step exists when `file` is the one being compiled.
function existsIn(file) {
  const omitted = new Set(data.omissions[data.omissionsOf[file]]);
  return (step) => !omitted.has(step.id);
}

// The cost of the best chain from `start` to each file, over the steps that `mayTake` allows.
function costsFrom(start, direction, mayTake) {
  const costs = new Map([[start, 0]]);
  const waiting = new Set([start]);
  for (const file of waiting) {
    waiting.delete(file);
    for (const step of direction.steps[file].filter(mayTake)) {
      const next = step[direction.end];
      const cost = costs.get(file) + costOf(step);
      if (cost < (costs.get(next) ?? Infinity)) {
        costs.set(next, cost);
        waiting.add(next);
      }
    }
  }
  return costs;
}

// The steps from a file to a header, or none if no chain is known. Of equally good chains it takes
// the one whose names sort first.
function chainBetween(file, header, { isPossible }) {
  const exists = existsIn(file);
  const mayTake = (step) => exists(step) && (isPossible || !step.isPossible);
  const costs = costsFrom(file, down, mayTake);
  if (!costs.has(header)) return [];

  const isBest = (step) =>
    mayTake(step) && costs.get(step.file) + costOf(step) === costs.get(step.header);
  const leadsToHeader = costsFrom(header, up, isBest);
  const chain = [];
  for (let at = file; at !== header; at = chain.at(-1).header) {
    chain.push(down.steps[at].find((step) => isBest(step) && leadsToHeader.has(step.header)));
  }
  return chain;
}

function sureDepths(start, direction) {
  const exists = direction === down ? existsIn(start) : () => true;
  const depths = costsFrom(start, direction, (step) => !step.isPossible && exists(step));
  depths.delete(start);
  return depths;
}

// Walking up takes steps that some sources lack, so each such source is walked down on its own.
function correctForOmissions(depths, header) {
  for (const source of [...depths.keys()].filter((file) => file in data.omissionsOf)) {
    const exists = existsIn(source);
    const leadsOn = (step) => step.header === header || depths.has(step.header);
    const depth = costsFrom(source, down, (step) => leadsOn(step) && exists(step)).get(header);
    depths.set(source, depth);
  }
  for (const [file, depth] of depths) if (depth === undefined) depths.delete(file);
}

function possiblyReached(start, direction) {
  const reached = new Set([start]);
  for (const file of reached) {
    for (const step of direction.steps[file]) reached.add(step[direction.end]);
    for (const other of direction.unchained[file]) reached.add(other);
  }
  reached.delete(start);
  return [...reached];
}

// What a file pulls in (down) or is pulled in by (up), as the lists `sure` and `possible` of
// {file, depth}. The nearest come first. Where no chain is known the depth is null.
function reachedFrom(start, direction) {
  const depths = sureDepths(start, direction);
  if (direction === up) correctForOmissions(depths, start);
  for (const file of direction.unchained[start]) depths.set(file, null);
  const sure = [...depths].map(([file, depth]) => ({ file, depth }));

  let possible = [];
  if (hasPossibleSteps) {
    const costs = costsFrom(start, direction, () => true);
    possible = possiblyReached(start, direction)
      .filter((file) => !depths.has(file))
      .map((file) => ({ file, depth: costs.has(file) ? stepsIn(costs.get(file)) : null }));
  }
  const nearestFirst = (a, b) =>
    (a.depth ?? labels.length) - (b.depth ?? labels.length) || a.file - b.file;
  return { sure: sure.sort(nearestFirst), possible: possible.sort(nearestFirst) };
}
