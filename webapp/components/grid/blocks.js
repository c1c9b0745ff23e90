// The rows of the grid, wrapped as blocks.

const TYPE_SIZES = ["1.4rem", "1.3rem", "1.2rem", "1.1rem"];
const TOOLS_WIDTH = 34;
const GLOSS_WIDTH = 240;

function drawBlocks(view) {
  const { data, blocks } = view;
  // Measuring would restyle the old rows again and again. Their height stays, so nothing scrolls.
  blocks.style.minHeight = `${blocks.offsetHeight}px`;
  blocks.replaceChildren();
  const room = blocks.clientWidth - measureHeads(view) - TOOLS_WIDTH;
  const widths = fitColumns(view, room);
  const ranges = wrapColumns(widths, data.wrapPoints, room);
  blocks.classList.toggle("roomy", room - sum(widths) > GLOSS_WIDTH);
  blocks.replaceChildren(...ranges.map((range) => drawBlock(view, widths, range)));
  blocks.style.minHeight = "";
}

/** Smaller type is better than a second block of rows, but only if it saves that block. */
function fitColumns({ data, blocks }, room) {
  for (const size of TYPE_SIZES) {
    blocks.style.setProperty("--type-size", size);
    const widths = measureColumns(blocks, data.columns);
    if (sum(widths) <= room) return widths;
  }
  blocks.style.removeProperty("--type-size");
  return measureColumns(blocks, data.columns);
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

function measureHeads(view) {
  const probe = element("div", "head-probe", ...view.data.rows.map((row) => drawHead(view, row)));
  view.blocks.style.removeProperty("--head-width");
  const width = Math.ceil(view.blocks.appendChild(probe).getBoundingClientRect().width);
  probe.remove();
  view.blocks.style.setProperty("--head-width", `${width}px`);
  return width;
}

function drawBlock(view, widths, block) {
  const { columns, rows, labels } = view.data;
  const table = element("div", "block");
  table.role = "table";
  table.ariaLabel = labels.grid;
  rows.forEach((row, number) => {
    const decorate = (node, word) => {
      node.role = "cell";
      node.ariaLabel = textOf(columns, word.first, word.past);
      node.classList.toggle("marked", word.marked);
      node.classList.toggle("changed", Boolean(word.before));
      node.classList.toggle("unsure", word.isSure === false);
      node.classList.toggle("contradicted", word.grade === "contradicted" && word.first >= block[0]);
    };
    const words = drawWords({ words: row.words, columns, widths, block, decorate });
    const line = element("div", "row", drawHead(view, row), words, drawCopy(view, row));
    line.append(element("span", "gloss note", row.gloss));
    line.role = "row";
    line.dataset.row = number;
    line.classList.toggle("reference", row.criteria.some(({ isReference }) => isReference));
    line.classList.toggle("apart", row.apart);
    table.append(line);
  });
  table.append(drawDisputes(view.data, widths, block));
  return table;
}

function drawHead(view, row) {
  const { labels, takesReference } = view.data;
  const head = element("div", "head");
  head.role = "rowheader";
  for (const { criterion, label, about, isReference } of row.criteria) {
    const name = element(takesReference ? "button" : "span", "name", label);
    name.title = takesReference ? `${about}\n${labels.useAsReference}` : about;
    name.tabIndex = -1;
    name.classList.toggle("reference", isReference);
    name.onclick = () => view.toggleReference(criterion);
    head.append(name, " ");
  }
  if (row.note) head.append(element("span", "note", row.note));
  return head;
}

function drawCopy(view, row) {
  const button = element("button", "copy");
  button.title = button.ariaLabel = fill(view.data.labels.copy, { row: nameOf(row) });
  button.tabIndex = -1;
  button.onclick = () => copyRow(view, row, button);
  return button;
}

async function copyRow(view, row, button) {
  const text = row.words.map((word) => textOf(view.data.columns, word.first, word.past)).join(" ");
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A server reached over plain http has no clipboard API.
    const field = view.root.appendChild(element("textarea", "unseen", text));
    field.select();
    document.execCommand("copy");
    field.remove();
    view.blocks.focus({ preventScroll: true });
  }
  view.say(view.data.labels.copied);
  button.classList.add("done");
  setTimeout(() => button.classList.remove("done"), 1500);
}

function drawDisputes({ disputes, voters, labels, gapConstructions, constructions }, widths, [first, past]) {
  const track = element("div", "track");
  let left = 0;
  for (let gap = first; gap < past; gap++) {
    left += widths[gap];
    if (!(gap in disputes)) continue;
    const construction = constructions[gapConstructions[gap]];
    const mark = track.appendChild(construction ? atlasLink(construction.url) : element("span"));
    mark.className = "dispute";
    mark.tabIndex = -1;
    mark.append(String(disputes[gap]));
    mark.style.left = `${left}px`;
    mark.title = fill(labels.votes, { count: disputes[gap], total: voters });
    if (construction) mark.title += `\n${construction.label}`;
  }
  track.style.width = `${left}px`;
  const footer = element("div", "disputes", element("div", "head"), track);
  footer.ariaHidden = "true";
  return footer;
}

function atlasLink(url, ...children) {
  return Object.assign(element("a", "", ...children), { href: url, target: "_blank" });
}

function drawLegend({ data, legend }) {
  const items = Object.entries(data.legend).map(([kind, text]) =>
    element("span", "item", element("span", `sample ${kind}`), text),
  );
  legend.replaceChildren(...items, element("span", "keys", data.labels.keys));
}

function textOf(columns, first, past) {
  const pieces = columns.slice(first, past).flatMap(({ text, space }) => [text, space]);
  return pieces.slice(0, -1).join("");
}

function nameOf(row) {
  return row.criteria.map(({ label }) => label).join(", ");
}
