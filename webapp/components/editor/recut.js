// One disputed span: a digit takes an annotator's reading, and Enter the cuts as they stand.

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".recut");
  const sheet = root.querySelector(".sheet");
  const { columns, labels, dispute } = data;
  const rows = data.readings.map((row, number) => ({ ...row, key: String(number + 1) }));
  if (root.state?.dispute !== dispute) {
    root.state = { dispute, cuts: [], cursor: 0 };
    sheet.focus({ preventScroll: true });
  }
  const { state } = root;

  const rule = (cuts) => setTriggerValue("ruling", { dispute, cuts });
  function draw() {
    const content = { ...state, columns, rows, start: state.cuts, ownLabel: labels.recut };
    drawSheet(sheet, content);
    root.querySelector(".announcement").textContent = describeGap(content, labels);
  }
  function toggle(gap) {
    Object.assign(state, { cursor: gap, cuts: toggled(state.cuts, columns[gap + 1].offset) });
    draw();
  }
  function button(label, key, action) {
    const node = element("button", "", label, " ", element("kbd", "", key));
    node.onclick = action;
    return node;
  }

  sheet.ariaLabel = labels.sheet;
  sheet.onclick = ({ target }) => {
    const { gap, row } = target.closest("[data-gap], [data-row]")?.dataset ?? {};
    if (gap) toggle(Number(gap));
    if (row) rule(rows[row].cuts);
  };
  sheet.onkeydown = (event) => {
    if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const cursor = movedCursor(event.key, state.cursor, columns);
    const taken = event.key === "Enter" ? state : rows.find(({ key }) => key === event.key);
    if (cursor !== undefined) {
      state.cursor = cursor;
      draw();
    } else if (event.key === " ") toggle(state.cursor);
    else if (!taken) return;
    else if (!event.repeat) rule(taken.cuts);
    event.preventDefault();
  };
  root.querySelector(".bar").replaceChildren(
    ...rows.map(({ label, key, cuts }) =>
      button(fill(labels.take, { name: label }), key, () => rule(cuts)),
    ),
    button(labels.takeRecut, "Enter", () => rule(state.cuts)),
  );
  draw();
  return redrawOnResize(root, draw);
}
