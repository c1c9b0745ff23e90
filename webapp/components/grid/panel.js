// The panel beside the pointer: what is known of a word, and what can be done with a selection.

const MOST_RIVALS = 2;

function showPanel(view, anchor, ...parts) {
  const { panel, root } = view;
  panel.replaceChildren(...parts);
  panel.hidden = false;
  const frame = root.getBoundingClientRect();
  const target = anchor.getBoundingClientRect();
  const fitsBelow = target.bottom + panel.offsetHeight + 8 < innerHeight;
  const top = fitsBelow ? target.bottom + 6 : target.top - panel.offsetHeight - 6;
  const left = Math.min(target.left - frame.left, frame.width - panel.offsetWidth);
  panel.style.top = `${top - frame.top}px`;
  panel.style.left = `${Math.max(left, 0)}px`;
}

function describeWord({ data }, row, word) {
  const { columns, labels } = data;
  const text = textOf(columns, word.first, word.past);
  const title = element("div", "title", element("span", "string", text), " ");
  if (row.criteria.every(({ isAdded }) => isAdded)) return [title, element("p", "note", row.criteria[0].about)];
  const percent = word.confidence >= 0.995 ? ">99" : Math.floor(word.confidence * 100 + 1e-6);
  title.append(element("span", "grade", labels.grades[word.grade]), " ");
  if (word.grade !== "ruled") title.append(element("span", "note", fill(labels.confidence, { percent })));
  const parts = [title, element("p", "reason", word.reason)];
  if (word.before) parts.push(element("p", "", fill(labels.before, { words: word.before })));
  const strings = [text, ...(row.criteria.length > 2 ? [] : rivalsOf(data, word))];
  return [...parts, drawEvidence(data, row, strings), drawConstruction(data, word)];
}

function drawConstruction({ constructions, gapConstructions }, word) {
  const gaps = Array.from({ length: word.past - word.first + 1 }, (_, n) => word.first - 1 + n);
  const found = constructions[word.construction || gaps.map((gap) => gapConstructions[gap]).find(Boolean)];
  return found ? element("p", "atlas", atlasLink(found.url, found.label)) : "";
}

/** The other rows' longer words over the same characters, whose counts explain this row's cut. */
function rivalsOf({ columns, rows }, word) {
  const overlaps = (other) => other.first < word.past && other.past > word.first;
  const isPart = (other) => other.first >= word.first && other.past <= word.past;
  const rivals = rows.flatMap((row) => row.words.filter((other) => overlaps(other) && !isPart(other)));
  const strings = rivals.map((other) => textOf(columns, other.first, other.past));
  return [...new Set(strings)].slice(0, MOST_RIVALS);
}

function drawEvidence({ evidence, labels }, row, strings) {
  const lines = strings.flatMap((string) =>
    row.criteria.flatMap(({ criterion }) => {
      const { corpus, counts } = evidence[criterion] ?? { counts: {} };
      if (!Object.hasOwn(counts, string)) return [];
      const numbers = counts[string].map((count) => element("td", "", count.toLocaleString("en")));
      const head = element("th", "", element("span", "string", string), " ", corpus);
      return [element("tr", "", head, ...numbers)];
    }),
  );
  if (!lines.length) return "";
  const header = element("tr", "", ...labels.counts.map((label) => element("th", "", label)));
  return element("table", "", element("thead", "", header), element("tbody", "", ...lines));
}

function drawActions(view) {
  const { columns, rows, labels } = view.data;
  const { first, past } = view.range;
  const row = rows[view.cursor.row];
  const text = textOf(columns, first, past);
  const only = Object.assign(element("input"), { type: "checkbox" });
  const steered = row.criteria.filter(({ isAdded }) => !isAdded);
  const send = (kind, entry) => {
    view.addEntry(kind, entry, only.checked ? steered.map(({ criterion }) => criterion) : []);
  };
  const buttons = element(
    "div",
    "buttons",
    actionButton(labels.suggest, "s", () => send("suggest", text)),
    actionButton(labels.force, "f", () => send("force", text)),
  );
  if (past - first > 1) {
    const split = () => {
      if (past - first === 2) return send("split", splitText(columns, first, past, new Set([first])));
      buttons.replaceChildren(...drawSplitter(view, (entry) => send("split", entry)));
      buttons.querySelector("button").focus();
    };
    buttons.append(actionButton(labels.split, "x", split));
  }
  const scope = element("label", "note", only, fill(labels.only, { row: nameOf({ criteria: steered }) }));
  return element("div", "actions", buttons, steered.length ? scope : "");
}

function drawSplitter({ data: { columns, labels }, range: { first, past } }, send) {
  const cuts = new Set();
  const confirm = actionButton(labels.splitHere, "x", () => send(splitText(columns, first, past, cuts)));
  confirm.disabled = true;
  const line = element("div", "splitter string", columns[first].text);
  for (let gap = first; gap < past - 1; gap++) {
    const toggle = element("button", "gap");
    toggle.ariaLabel = `${columns[gap].text}|${columns[gap + 1].text}`;
    toggle.ariaPressed = "false";
    toggle.onclick = () => {
      if (!cuts.delete(gap)) cuts.add(gap);
      toggle.ariaPressed = String(cuts.has(gap));
      confirm.disabled = !cuts.size;
    };
    line.append(toggle, columns[gap + 1].text);
  }
  return [element("p", "note", labels.chooseCuts), line, confirm];
}

function splitText(columns, first, past, cuts) {
  let text = columns[first].text;
  for (let gap = first; gap < past - 1; gap++) {
    text += (cuts.has(gap) ? "|" : "") + columns[gap].space + columns[gap + 1].text;
  }
  return text;
}

function actionButton({ label, help }, key, act) {
  const hint = element("kbd", "", key.toUpperCase());
  const button = element("button", "action", label, hint);
  hint.ariaHidden = "true";
  button.title = help;
  button.ariaKeyShortcuts = button.dataset.key = key;
  button.onclick = act;
  return button;
}
