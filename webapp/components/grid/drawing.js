// Draws text in columns that every row shares. The grid and the annotation editor both build on it.
// A column is {text, space}; a word is {first, past} in columns; gap n follows column n.

function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children); // strings become text nodes, so a user's text stays text
  return node;
}

function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/** The width in pixels of each column, in the font of `.words` under `parent`. */
function measureColumns(parent, columns) {
  const probe = parent.appendChild(element("div", "words"));
  const style = getComputedStyle(probe);
  const size = parseFloat(style.fontSize);
  const canvas = document.createElement("canvas").getContext("2d");
  canvas.font = `${style.fontSize} ${style.fontFamily}`;
  probe.remove();
  return columns.map(({ text }) =>
    Math.ceil(Math.max(canvas.measureText(text).width, size * 0.6) + size * 0.56),
  );
}

/** Blocks [first, past) no wider than `room`, ending at a preferred gap wherever one fits. */
function wrapColumns(widths, preferredGaps, room) {
  const preferred = new Set(preferredGaps);
  const blocks = [];
  for (let first = 0; first < widths.length; ) {
    let past = first + 1;
    for (let used = widths[first]; past < widths.length && used + widths[past] <= room; past++) {
      used += widths[past];
    }
    let end = past;
    while (past < widths.length && end > first && !preferred.has(end - 1)) end--;
    blocks.push([first, end > first ? end : past]);
    first = blocks.at(-1)[1];
  }
  return blocks;
}

/**
 * One row's words within a block, as `.words > .word > .character[data-column]`.
 * `decorate(node, word)` may add to each word.
 */
function drawWords({ columns, widths, block: [from, to], words, decorate }) {
  const line = element("div", "words");
  for (const word of words) {
    if (word.past <= from || word.first >= to) continue;
    const node = line.appendChild(element("span", "word"));
    node.classList.toggle("continued", word.first < from);
    node.classList.toggle("continues", word.past > to);
    for (let column = Math.max(word.first, from); column < Math.min(word.past, to); column++) {
      const character = node.appendChild(element("span", "character", columns[column].text));
      character.dataset.column = column;
      character.style.width = `${widths[column]}px`;
      character.classList.toggle("spaced", Boolean(columns[column].space));
    }
    decorate?.(node, word);
  }
  return line;
}

/** Calls the latest `redraw` whenever the width of `root` changes. Returns the cleanup. */
function redrawOnResize(root, redraw) {
  root.resizeObserver?.disconnect();
  let width = root.clientWidth;
  root.resizeObserver = new ResizeObserver(() => {
    if (root.clientWidth === width) return;
    width = root.clientWidth;
    requestAnimationFrame(redraw);
  });
  root.resizeObserver.observe(root);
  return () => root.resizeObserver.disconnect();
}
