// Draws a sentence whose gaps can be toggled, with other readings in the same columns below it.
// A cut is the `offset` of the column that follows it, so JavaScript never counts characters.

const HEAD_WIDTH = 190;

function wordsOf(columns, cuts) {
  const isCut = new Set(cuts);
  const firsts = columns.flatMap(({ offset }, n) => (n === 0 || isCut.has(offset) ? [n] : []));
  return firsts.map((first, n) => ({ first, past: firsts[n + 1] ?? columns.length }));
}

function toggled(cuts, offset) {
  if (cuts.includes(offset)) return cuts.filter((cut) => cut !== offset);
  return [...cuts, offset].sort((a, b) => a - b);
}

function sameCuts(one, other) {
  return one.join() === other.join();
}

/** `start` marks her changes and chooses the line ends, which must not move as she toggles. */
function drawSheet(sheet, { columns, cuts, start, cursor, doubts, rows = [], ownLabel = "" }) {
  const widths = measureColumns(sheet, columns);
  const headWidth = rows.length ? Math.min(HEAD_WIDTH, sheet.clientWidth / 4) : 0;
  const lineEnds = wordsOf(columns, start).map(({ past }) => past - 1);
  const own = wordsOf(columns, cuts);
  const ownWords = new Set(own.map(({ first, past }) => `${first}-${past}`));
  const markOthers = (node, { first, past }) =>
    node.classList.toggle("marked", !ownWords.has(`${first}-${past}`));
  const blocks = wrapColumns(widths, lineEnds, sheet.clientWidth - headWidth - 44);

  function drawGap(gap, left) {
    const { offset } = columns[gap + 1];
    const node = element("span", "gap");
    Object.assign(node.dataset, { gap, offset, cut: cuts.includes(offset) });
    node.classList.toggle("cursor", gap === cursor);
    node.classList.toggle("changed", cuts.includes(offset) !== start.includes(offset));
    const reach = Math.min(widths[gap], widths[gap + 1]) / 2;
    Object.assign(node.style, { left: `${left - reach}px`, width: `${2 * reach}px` });
    if (doubts?.[offset]) node.append(element("span", "doubt", `${doubts[offset]}%`));
    return node;
  }

  function drawBlock(block) {
    const line = drawWords({ columns, widths, block, words: own });
    for (let gap = block[0], left = 0; gap < Math.min(block[1], columns.length - 1); gap++) {
      line.append(drawGap(gap, (left += widths[gap])));
    }
    const others = rows.map(({ cuts, label, key }, number) => {
      const words = wordsOf(columns, cuts);
      const head = element("div", "head", key ? element("kbd", "", key) : "", label);
      const row = element("div", "row other", head);
      row.append(drawWords({ columns, widths, block, words, decorate: markOthers }));
      if (key !== undefined) row.dataset.row = number;
      return row;
    });
    const head = rows.length ? [element("div", "head", ownLabel)] : [];
    return element("div", "block", element("div", "row own", ...head, line), ...others);
  }

  sheet.style.setProperty("--head-width", `${headWidth}px`);
  sheet.replaceChildren(...blocks.map(drawBlock));
}

/** Where a key takes the cursor, or undefined if it is no such key. */
function movedCursor(key, cursor, columns) {
  const last = Math.max(columns.length - 2, 0);
  const target = { ArrowLeft: cursor - 1, ArrowRight: cursor + 1, Home: 0, End: last }[key];
  return target === undefined ? undefined : Math.min(Math.max(target, 0), last);
}

/** For a screen reader: the characters around the cursor, and whether they are parted. */
function describeGap({ columns, cuts, cursor }, labels) {
  const [left, right] = columns.slice(cursor, cursor + 2);
  if (!right) return "";
  const template = cuts.includes(right.offset) ? labels.cut : labels.joined;
  return fill(template, { left: left.text, right: right.text });
}
