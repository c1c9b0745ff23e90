// One annotator's work in one tab: what is saved, what is not yet, and how to undo it.

const PAUSE_MS = 350;
const RETRY_MS = 4000;
const LOOK_AHEAD = 2;

class Session {
  constructor(data, notify) {
    this.notify = notify;
    this.outbox = new Outbox(data.scope);
    this.saved = new Map(); // sentences by position in the queue
    this.hints = new Map();
    this.written = new Set(); // revisions from this tab
    this.undone = [];
    this.done = [];
    // Each tab keeps its own place over a reload. In the URL, it would flood the history.
    this.placeKey = `cijie-place:${data.scope}`;
    const place = data.isAsked ? null : quietly(() => sessionStorage.getItem(this.placeKey));
    this.moveTo(Number(place ?? data.position));
    this.wantsHints = false;
  }

  receive(data, send) {
    Object.assign(this, { send, error: data.error });
    this.savedStatuses = Array.from(data.statuses, (digit) => data.statusNames[digit]);
    // Her share of the project's positions. The others have no status.
    this.queue = this.savedStatuses.flatMap((status, position) => (status ? [position] : []));
    if (!this.savedStatuses[this.position]) this.moveTo(this.queue.at(this.index));
    if (this.hintModel !== data.model) this.hints.clear();
    this.hintModel = data.model;
    for (const hints of data.hints) this.hints.set(hints.position, hints);
    for (const sentence of data.sentences) {
      const known = this.saved.get(sentence.position);
      if (known && known.revision !== sentence.revision && !this.written.has(sentence.revision)) {
        this.forget(sentence.position); // undoing would take back another tab's work
      }
      this.saved.set(sentence.position, sentence);
    }
    for (const edit of this.outbox.all) {
      if (data.confirmed.includes(edit.revision)) this.outbox.drop(edit);
      else if (data.refused.includes(edit.revision)) edit.isRefused = true;
    }
    this.isLate = false;
    if (this.isWaiting && !this.timer) this.schedule(PAUSE_MS);
  }

  get size() {
    return this.queue.length;
  }

  /** Where she is in her share. */
  get index() {
    return this.queue.findIndex((position) => position >= this.position);
  }

  /** The sentence as she has it now; undefined until the server has sent it. */
  sentence(position = this.position) {
    const saved = this.saved.get(position);
    return saved && { ...saved, ...this.outbox.at(position) };
  }

  get statuses() {
    const statuses = [...this.savedStatuses];
    for (const edit of this.unsent) statuses[edit.position] = edit.status;
    return statuses;
  }

  get unsent() {
    return this.outbox.all.filter((edit) => !edit.isRefused);
  }

  get conflict() {
    const refused = this.outbox.all.filter((edit) => edit.isRefused);
    return refused.find((edit) => edit.position === this.position) ?? refused[0];
  }

  get missingHints() {
    const ahead = this.queue.slice(this.index, this.index + LOOK_AHEAD);
    return ahead.filter((position) => this.wantsHints && !this.hints.has(position));
  }

  get isWaiting() {
    return this.unsent.length > 0 || !this.sentence() || this.missingHints.length > 0;
  }

  go(position) {
    this.moveTo(position);
    this.schedule(0);
  }

  goToIndex(index) {
    this.go(this.queue[Math.min(Math.max(index, 0), this.size - 1)]);
  }

  moveTo(position) {
    this.position = position;
    quietly(() => sessionStorage.setItem(this.placeKey, position));
  }

  /** The next sentence with one of these statuses, going round the end; -1 if there is none. */
  next(...wanted) {
    const statuses = this.statuses;
    const later = statuses.findIndex((status, n) => n > this.position && wanted.includes(status));
    return later >= 0 ? later : statuses.findIndex((status) => wanted.includes(status));
  }

  change(changes) {
    const { cuts, status } = this.sentence();
    this.write(this.position, changes);
    this.done.push({ position: this.position, state: { cuts, status } });
    this.undone = [];
  }

  write(position, changes) {
    const sentence = this.sentence(position);
    const state = { ...sentence, ...changes };
    if (!changes.status && state.status === "unseen") state.status = "draft";
    if (state.status === "accepted" || state.status === "changed") {
      state.status = sameCuts(state.cuts, state.start) ? "accepted" : "changed";
    }
    this.written.add(this.outbox.put(position, state, sentence.revision).revision);
    this.schedule(PAUSE_MS);
  }

  /** Undo from `done` to `undone`, or redo the other way. */
  step(from, to) {
    if (!from.length) return;
    const { position, state } = from.pop();
    const { cuts, status } = this.sentence(position);
    to.push({ position, state: { cuts, status } });
    this.moveTo(position);
    this.write(position, state);
  }

  forget(position) {
    this.done = this.done.filter((step) => step.position !== position);
    this.undone = this.undone.filter((step) => step.position !== position);
  }

  resolveConflict(keepsOwn) {
    const edit = this.conflict;
    const { cuts, status, note } = edit;
    this.outbox.drop(edit);
    if (keepsOwn) this.change({ cuts, status, note });
    else this.done.push({ position: edit.position, state: { cuts, status } });
  }

  schedule(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), delay);
  }

  /** Always the whole outbox, since Streamlit may merge messages or drop them. */
  flush() {
    this.stop();
    this.send({ position: this.position, edits: this.unsent, hints: this.missingHints });
    this.timer = setTimeout(() => {
      this.timer = null;
      if (!this.isWaiting) return;
      this.isLate = true;
      this.notify();
      this.flush();
    }, RETRY_MS);
  }

  stop() {
    clearTimeout(this.timer);
    this.timer = null;
  }
}
