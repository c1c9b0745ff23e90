// Edits that the server has not confirmed. They are in localStorage from the first keystroke,
// so they outlast the tab and the server, and the next editor that opens sends them.

function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Runs an action on the browser's storage, which may be blocked or full. */
function quietly(action, otherwise = () => null) {
  try {
    return action();
  } catch {
    return otherwise();
  }
}

class Outbox {
  constructor(scope) {
    this.prefix = `cijie-edit:1:${scope}:`;
    this.tab = newId();
    this.edits = new Map(); // by storage key; two closed tabs may each have left one for a sentence
    this.isDurable = true;
    this.store(() => {
      for (const key of Object.keys(localStorage)) {
        if (key.startsWith(this.prefix)) this.edits.set(key, JSON.parse(localStorage[key]));
      }
    });
  }

  get all() {
    return [...this.edits.values()];
  }

  at(position) {
    return this.all.findLast((edit) => edit.position === position);
  }

  /** `seen` is the saved revision that the annotator had before her. */
  put(position, { cuts, status, note }, seen) {
    const earlier = this.at(position);
    const follows = earlier ? [...earlier.follows, earlier.revision] : [seen];
    const isRefused = earlier?.isRefused;
    const edit = { position, cuts, status, note, revision: newId(), follows, isRefused };
    const key = `${this.prefix}${position}:${this.tab}`;
    this.store(() => localStorage.setItem(key, JSON.stringify({ ...edit, isRefused: false })));
    if (earlier) this.drop(earlier);
    this.edits.set(key, edit);
    return edit;
  }

  drop(edit) {
    const [key] = [...this.edits].find(([, held]) => held === edit);
    this.edits.delete(key);
    this.store(() => {
      // The tab that owns this key may have stored a newer edit under it.
      const stored = JSON.parse(localStorage.getItem(key));
      if (stored?.revision === edit.revision) localStorage.removeItem(key);
    });
  }

  store(action) {
    quietly(action, () => (this.isDurable = false));
  }
}
