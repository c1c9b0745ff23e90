// The grid's state, and what the pointer and the keyboard do to it.

const views = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".grid");
  if (!views.has(root)) views.set(root, new GridView(root));
  const view = views.get(root);
  view.update(data, setTriggerValue);
  return redrawOnResize(root, () => view.draw());
}

class GridView {
  cursor = { row: 0, column: 0 };
  anchor = null; // the column at which the selection began
  dragging = false;
  outbox = [];

  constructor(root) {
    this.root = root;
    for (const part of ["blocks", "panel", "legend", "speech"]) {
      this[part] = root.querySelector(`.${part}`);
    }
    this.blocks.onpointerdown = (event) => this.press(event);
    this.blocks.onpointermove = (event) => this.point(event);
    this.blocks.onpointerup = this.blocks.onpointercancel = (event) => this.release(event);
    this.blocks.onpointerleave = () => (this.panel.hidden ||= this.anchor === null);
    this.blocks.onfocus = () => this.blocks.matches(":focus-visible") && this.showCursor();
    root.onkeydown = (event) => this.type(event);
    // Safari gives a pressed button no focus, which would count as leaving the grid.
    this.panel.onmousedown = (event) => event.preventDefault();
    root.addEventListener("focusout", () => setTimeout(() => this.leave()));
  }

  update(data, send) {
    const before = this.data;
    [this.data, this.send] = [data, send];
    this.outbox = this.outbox.filter(({ id }) => !data.handled.includes(id));
    if (JSON.stringify(before) === JSON.stringify(data)) return;
    if (before?.text !== data.text || before.rows.length !== data.rows.length) {
      this.cursor = { row: Math.min(this.cursor.row, data.rows.length - 1), column: 0 };
      this.anchor = null;
    }
    this.draw();
  }

  draw() {
    this.root.lang = this.data.language;
    this.blocks.ariaLabel = `${this.data.labels.grid} ${this.data.labels.keys}`;
    this.panel.hidden ||= this.anchor === null;
    drawBlocks(this);
    drawLegend(this);
    this.paint();
  }

  get range() {
    const ends = [this.anchor, this.cursor.column];
    return { first: Math.min(...ends), past: Math.max(...ends) + 1 };
  }

  character({ row, column }) {
    return this.blocks.querySelector(`[data-row="${row}"] [data-column="${column}"]`);
  }

  wordAt({ row, column }) {
    return this.data.rows[row].words.find(({ past }) => past > column);
  }

  placeAt({ clientX, clientY }) {
    const character = this.root.getRootNode().elementFromPoint(clientX, clientY);
    if (!character?.matches(".character") || !this.blocks.contains(character)) return null;
    return { row: Number(character.closest(".row").dataset.row), column: Number(character.dataset.column) };
  }

  press(event) {
    const place = this.placeAt(event);
    if (!place || event.button !== 0) return this.deselect();
    this.anchor = event.shiftKey && this.anchor !== null ? this.anchor : place.column;
    this.cursor = place;
    this.dragging = this.panel.hidden = true;
    this.blocks.setPointerCapture(event.pointerId);
    this.paint();
  }

  point(event) {
    const place = this.placeAt(event);
    if (this.dragging && place) {
      this.cursor.column = place.column;
      this.paint();
    } else if (this.anchor === null) {
      if (place) this.showWord(place);
      else this.panel.hidden = true;
    }
  }

  release(event) {
    if (!this.dragging) return;
    this.dragging = false;
    if (event.type === "pointercancel") this.deselect();
    else if (this.anchor === this.cursor.column) this.selectWord();
    else this.showSelection();
  }

  type(event) {
    if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const inGrid = event.target === this.blocks;
    if (inGrid && this.anchor === null && "sfx".includes(key)) this.selectWord();
    const button = this.anchor !== null && this.panel.querySelector(`[data-key="${CSS.escape(key)}"]`);
    const row = this.data.rows[this.cursor.row];
    if (button) button.click();
    else if (key === "Escape") this.deselect({ refocus: true });
    else if (!inGrid) return;
    else if (key === "Enter" || key === " ") this.anchor === null ? this.selectWord() : this.showSelection();
    else if (key === "c") copyRow(this, row, this.character(this.cursor).closest(".row").querySelector(".copy"));
    else if (key === "r") this.toggleReference(row.criteria[0].criterion);
    else if (!this.move(key, event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has its own uses for R and C
  }

  move(key, selecting) {
    const steps = {
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      Home: [0, -Infinity],
      End: [0, Infinity],
    };
    if (!(key in steps)) return false;
    const within = (value, list) => Math.max(0, Math.min(value, list.length - 1));
    const { row, column } = this.cursor;
    this.anchor = selecting ? (this.anchor ?? column) : null;
    this.cursor = {
      row: within(row + steps[key][0], this.data.rows),
      column: within(column + steps[key][1], this.data.columns),
    };
    this.character(this.cursor).scrollIntoView({ block: "nearest" });
    if (selecting) this.showSelection();
    else this.showCursor();
    return true;
  }

  showCursor() {
    if (this.anchor !== null) return;
    this.paint();
    this.showWord(this.cursor);
    this.say(`${nameOf(this.data.rows[this.cursor.row])}: ${this.panel.innerText}`);
  }

  showWord(place) {
    const parts = describeWord(this, this.data.rows[place.row], this.wordAt(place));
    this.panel.classList.remove("pinned");
    showPanel(this, this.character(place).parentElement, ...parts);
  }

  selectWord() {
    const { first, past } = this.wordAt(this.cursor);
    [this.anchor, this.cursor.column] = [first, past - 1];
    this.showSelection();
  }

  showSelection() {
    const { first, past } = this.range;
    const word = this.wordAt(this.cursor);
    const text = textOf(this.data.columns, first, past);
    const parts =
      word.first === first && word.past === past
        ? describeWord(this, this.data.rows[this.cursor.row], word)
        : [element("div", "title", element("span", "string", text))];
    this.paint();
    this.panel.classList.add("pinned");
    const start = this.character({ row: this.cursor.row, column: first });
    const end = this.character(this.cursor);
    const anchor = start.closest(".row") === end.closest(".row") ? start : end;
    showPanel(this, anchor, ...parts, drawActions(this));
    this.say(text);
  }

  deselect({ refocus = false } = {}) {
    if (refocus) this.blocks.focus({ preventScroll: true });
    this.anchor = null;
    this.panel.hidden = true;
    this.paint();
  }

  leave() {
    if (!this.root.contains(this.root.getRootNode().activeElement)) this.deselect();
  }

  paint() {
    for (const node of this.blocks.querySelectorAll(".selected, .cursor")) {
      node.classList.remove("selected", "cursor");
    }
    this.character(this.cursor)?.classList.add("cursor");
    if (this.anchor === null) return;
    const { first, past } = this.range;
    for (const node of this.blocks.querySelectorAll(`[data-row="${this.cursor.row}"] .character`)) {
      node.classList.toggle("selected", node.dataset.column >= first && node.dataset.column < past);
    }
  }

  say(text) {
    this.speech.textContent = text;
  }

  toggleReference(criterion) {
    if (this.data.takesReference) this.send("reference", criterion);
  }

  /** Quick events overwrite each other, so each one carries all that is not yet acknowledged. */
  addEntry(kind, text, criteria) {
    this.outbox.push({ id: `${Date.now()}-${Math.random()}`, kind, text, criteria });
    this.send("entries", this.outbox);
    this.deselect({ refocus: true });
  }
}
