// Compares and merges a deck's notes, line by line.

/** @param {string} text */
const linesOf = (text) => (text === "" ? [] : text.split("\n"));

/**
 * The edit from one text to another, by the longest common subsequence of their lines.
 * @param {string} from
 * @param {string} to
 * @returns {{ change: "kept" | "added" | "removed", line: string }[]}
 */
export function lineChanges(from, to) {
  const old = linesOf(from);
  const next = linesOf(to);
  // `common(i, j)` is the number of lines that `old` from i and `next` from j share.
  const width = next.length + 1;
  const table = new Uint16Array((old.length + 1) * width);
  const common = (/** @type {number} */ i, /** @type {number} */ j) => table[i * width + j] ?? 0;
  for (let i = old.length - 1; i >= 0; i--)
    for (let j = next.length - 1; j >= 0; j--)
      table[i * width + j] =
        old[i] === next[j] ? common(i + 1, j + 1) + 1 : Math.max(common(i + 1, j), common(i, j + 1));

  /** @type {ReturnType<typeof lineChanges>} */
  const changes = [];
  let i = 0;
  let j = 0;
  while (i < old.length || j < next.length) {
    if (old[i] === next[j]) {
      changes.push({ change: "kept", line: old[i++] ?? "" });
      j++;
    } else if (j === next.length || (i < old.length && common(i + 1, j) >= common(i, j + 1)))
      changes.push({ change: "removed", line: old[i++] ?? "" });
    else changes.push({ change: "added", line: next[j++] ?? "" });
  }
  return changes;
}

/**
 * What an edit did at the start of `base`, and then at each of its lines.
 * @param {string} base
 * @param {string} edited
 */
function editsByLine(base, edited) {
  const edits = [{ kept: /** @type {string[]} */ ([]), added: /** @type {string[]} */ ([]) }];
  for (const { change, line } of lineChanges(base, edited)) {
    if (change === "added") edits.at(-1)?.added.push(line);
    else edits.push({ kept: change === "kept" ? [line] : [], added: [] });
  }
  return edits;
}

/**
 * Keeps every line that either side wrote. Where both rewrote one line, both versions stay, theirs first.
 * @param {string} base
 * @param {string} mine
 * @param {string} theirs
 */
export function mergeLines(base, mine, theirs) {
  if (mine === base || mine === theirs) return theirs;
  if (theirs === base) return mine;
  const myEdits = editsByLine(base, mine);
  const lines = editsByLine(base, theirs).flatMap((their, index) => {
    const { kept = [], added = [] } = myEdits[index] ?? {};
    const onlyMine = added.filter((line) => !their.added.includes(line));
    return [...(kept.length ? their.kept : []), ...their.added, ...onlyMine];
  });
  return lines.join("\n");
}
