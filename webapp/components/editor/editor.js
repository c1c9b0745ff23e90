// The editor's keys, buttons and display. Every action takes effect here, before the server hears.

const ROW_KEYS = [..."1234567890-="];
const KEYS = {
  " ": "toggle",
  Enter: "accept",
  ArrowUp: "previous",
  PageUp: "previous",
  ArrowDown: "next",
  PageDown: "next",
  u: "unsure",
  z: "undo",
  y: "redo",
  n: "note",
  o: "rows",
  d: "doubts",
};
const REPEATING = ["previous", "next", "undo", "redo"];
const PROGRESS = ["accepted", "changed", "unsure", "draft", "unseen"];

class Editor {
  constructor(root, data) {
    this.root = root;
    this.find = (selector) => root.querySelector(selector);
    this.sheet = this.find(".sheet");
    this.session = new Session(data, () => this.draw());
    this.shows = { rows: false, doubts: false };
    this.cursor = 0;
    root.onkeydown = (event) => this.onKey(event);
    root.onclick = (event) => this.onClick(event);
    // She may be on her way to another section, which should find her latest edit saved.
    for (const leaving of ["pointerleave", "focusout"]) {
      root.addEventListener(leaving, () => this.session.unsent.length && this.session.flush());
    }
    this.find(".note").oninput = ({ target }) =>
      this.run(() => this.session.write(this.session.position, { note: target.value }));
    this.find(".position").onchange = ({ target }) =>
      this.run(() => this.session.goToIndex(Math.trunc(target.valueAsNumber || 1) - 1));
  }

  actions = {
    toggle: () => {
      const { columns, cuts } = this.session.sentence();
      const following = columns[this.cursor + 1];
      if (following) this.session.change({ cuts: toggled(cuts, following.offset) });
    },
    accept: () => this.finish("accepted"),
    unsure: () => this.finish("unsure"),
    previous: () => this.session.goToIndex(this.session.index - 1),
    next: () => this.session.goToIndex(this.session.index + 1),
    undo: () => this.session.step(this.session.done, this.session.undone),
    redo: () => this.session.step(this.session.undone, this.session.done),
    note: () => this.find(".note").focus(),
    rows: () => this.show("rows"),
    doubts: () => this.show("doubts"),
    showConflict: () => this.session.go(this.session.conflict.position),
    keepOwn: () => this.session.resolveConflict(true),
    takeSaved: () => this.session.resolveConflict(false),
  };

  run(action) {
    const position = this.session.position;
    if (this.session.sentence()) action();
    if (position !== this.session.position) this.cursor = 0;
    this.draw();
  }

  finish(status) {
    const { session } = this;
    session.change({ status });
    const open = session.next("unseen", "draft");
    if (session.index === session.size - 1 && open >= 0) session.go(open);
    else session.goToIndex(session.index + 1);
  }

  show(what) {
    this.shows[what] = !this.shows[what];
    this.session.wantsHints = this.shows.rows || this.shows.doubts;
    if (this.session.isWaiting) this.session.schedule(0);
  }

  get rows() {
    const rows = (this.shows.rows && this.session.hints.get(this.session.position)?.rows) || [];
    return rows.map((row, number) => ({ ...row, key: ROW_KEYS[number] ?? "" }));
  }

  adopt(number) {
    if (this.rows[number]) this.session.change({ cuts: this.rows[number].cuts });
  }

  onKey(event) {
    if (isComposing(event) || event.altKey) return;
    if (event.target.matches("input")) {
      if (event.key === "Enter" || event.key === "Escape") this.sheet.focus();
      return;
    }
    if (event.target !== this.sheet && [" ", "Enter"].includes(event.key)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const name = key === "z" && event.shiftKey ? "redo" : KEYS[key];
    if ((event.ctrlKey || event.metaKey) && name !== "undo" && name !== "redo") return;
    const cursor = movedCursor(key, this.cursor, this.session.sentence()?.columns ?? []);
    if (cursor !== undefined) this.run(() => (this.cursor = cursor));
    else if (ROW_KEYS.includes(key)) this.run(() => this.adopt(ROW_KEYS.indexOf(key)));
    else if (!name) return;
    // A key held down must not accept sentences that she has not read.
    else if (!event.repeat || REPEATING.includes(name)) this.run(this.actions[name]);
    event.preventDefault();
    event.stopPropagation();
    this.find(".cursor")?.scrollIntoView({ block: "nearest" });
  }

  onClick({ target }) {
    const chosen = target.closest("[data-gap], [data-row], [data-action], [data-status]");
    if (!chosen) return;
    const { gap, row, action, status } = chosen.dataset;
    if (gap) this.cursor = Number(gap);
    if (row) this.run(() => this.adopt(Number(row)));
    else if (status) this.run(() => this.session.go(this.session.next(status)));
    else this.run(this.actions[action ?? "toggle"]);
    this.sheet.focus({ preventScroll: true });
  }

  label(labels) {
    this.labels = labels;
    for (const node of this.root.querySelectorAll("[data-label]")) {
      node.textContent = labels[node.dataset.label];
    }
    for (const node of this.root.querySelectorAll("[data-title]")) {
      node.ariaLabel = labels[node.dataset.title];
    }
  }

  draw() {
    const sentence = this.session.sentence();
    this.drawBars(sentence);
    this.drawConflict();
    this.drawProgress();
    if (sentence) this.drawSentence(sentence);
    else this.sheet.replaceChildren((this.drawn = this.labels.loading));
  }

  drawSentence({ columns, cuts, start }) {
    const { session, labels, cursor } = this;
    const rows = this.rows;
    if (session.conflict?.position === session.position) {
      rows.push({ cuts: session.saved.get(session.position).cuts, label: labels.savedVersion });
    }
    const doubts = this.shows.doubts && session.hints.get(session.position)?.doubts;
    const content = { columns, cuts, start, cursor, doubts, rows, ownLabel: labels.yours };
    // An answer from the server must not replace a gap between the press and the release.
    const signature = JSON.stringify([content, this.sheet.clientWidth]);
    if (signature === this.drawn) return;
    this.drawn = signature;
    drawSheet(this.sheet, content);
    this.find(".announcement").textContent = describeGap(content, labels);
  }

  drawBars(sentence) {
    const { session, labels } = this;
    const position = this.find(".position");
    const note = this.find(".note");
    if (this.shownPosition !== session.position || !position.matches(":focus")) {
      position.value = session.index + 1;
    }
    this.shownPosition = session.position;
    if (note.value !== (sentence?.note ?? "")) note.value = sentence?.note ?? "";
    this.find(".size").textContent = `/ ${session.size}`;
    this.find(".state").textContent = sentence
      ? `${fill(labels.line, sentence)} · ${labels.statuses[sentence.status]}`
      : "";
    const waiting = session.outbox.isDurable ? labels.keptHere : labels.keepOpen;
    const unsent = session.isLate ? waiting : labels.saving;
    const settled = session.conflict ? labels.notSaved : labels.saved;
    this.find(".saving").textContent = session.error || (session.unsent.length ? unsent : settled);
    this.find(".saving").classList.toggle("warning", Boolean(session.error || session.isLate));
    this.find("[data-action=undo]").disabled = !session.done.length;
    this.find("[data-action=redo]").disabled = !session.undone.length;
    for (const [what, isShown] of Object.entries(this.shows)) {
      this.find(`[data-action=${what}]`).ariaPressed = isShown;
    }
    const hints = session.hints.get(session.position);
    const asides = [];
    if (session.wantsHints && !hints) asides.push(labels.loading);
    if (hints && this.shows.rows) asides.push(labels.aboutRows);
    if (hints && this.shows.doubts) {
      asides.push(Object.keys(hints.doubts).length ? labels.aboutDoubts : labels.noDoubts);
    }
    if (session.next("unseen", "draft") < 0) asides.push(labels.finished);
    Object.assign(this.find(".aside"), { textContent: asides.join(" "), hidden: !asides.length });
  }

  drawConflict() {
    const { session, labels } = this;
    const { conflict } = session;
    this.find(".conflict").hidden = !conflict;
    if (!conflict) return;
    const isHere = conflict.position === session.position;
    const { note, status } = session.saved.get(conflict.position);
    const parts = [fill(labels.conflict, { number: session.queue.indexOf(conflict.position) + 1 })];
    if (isHere) parts.push(fill(labels.savedStatus, { status: labels.statuses[status] }));
    if (isHere && note !== conflict.note) parts.push(fill(labels.savedNote, { note }));
    this.find(".explanation").textContent = parts.join(" ");
    this.find("[data-action=showConflict]").hidden = isHere;
    this.find("[data-action=keepOwn]").hidden = !isHere;
    this.find("[data-action=takeSaved]").hidden = !isHere;
  }

  drawProgress() {
    const { statuses } = this.session;
    const [meter, legend] = [this.find(".meter"), this.find(".progress")];
    PROGRESS.forEach((status, n) => {
      const count = statuses.filter((each) => each === status).length;
      const part = meter.children[n] ?? meter.appendChild(element("span", `swatch is-${status}`));
      part.style.flexGrow = count;
      const swatch = element("span", `swatch is-${status}`);
      const button = legend.children[n] ?? legend.appendChild(element("button", "", swatch, ""));
      button.lastChild.data = `${this.labels.statuses[status]} ${count}`;
      button.dataset.status = status;
      Object.assign(button, { disabled: !count, title: this.labels.goToNext });
    });
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".editor");
  const isNew = !root.editor;
  const editor = (root.editor ??= new Editor(root, data));
  const { session } = editor;
  root.querySelector(".note").maxLength = data.longestNote;
  editor.label(data.labels);
  session.receive(data, (message) => setTriggerValue("message", message));
  editor.draw();
  if (isNew) editor.sheet.focus({ preventScroll: true });
  window.onbeforeunload = (event) => {
    if (session.outbox.all.length && !session.outbox.isDurable) event.preventDefault();
  };
  const stopWatching = redrawOnResize(root, () => editor.draw());
  return () => {
    stopWatching();
    session.stop();
  };
}
