/** One person's waiting saves, in the browser's storage. Each has its own key, so tabs never overwrite each other. */
export class Shelf {
  #entries = new Map();
  #unstored = new Set(); // ids that are only in memory, because the storage is full or turned off

  constructor(owner, changedElsewhere) {
    this.prefix = `npcoder.save.${owner}.`;
    for (const key of attempt(() => Object.keys(localStorage)) ?? []) this.#read(key);
    addEventListener("storage", ({ key }) => {
      if (!key?.startsWith(this.prefix)) return;
      this.#read(key);
      changedElsewhere();
    });
  }

  get entries() {
    return [...this.#entries.values()].sort((a, b) => a.at - b.at);
  }

  get isFragile() {
    return this.#unstored.size > 0;
  }

  /** Asks the storage itself, since another tab may have taken the entry a moment ago. */
  has(id) {
    return this.#unstored.has(id) || Boolean(attempt(() => localStorage.getItem(this.prefix + id)));
  }

  put(entry) {
    this.#entries.set(entry.id, entry);
    try {
      localStorage.setItem(this.prefix + entry.id, JSON.stringify(entry));
      this.#unstored.delete(entry.id);
    } catch {
      this.#unstored.add(entry.id);
    }
  }

  remove(id) {
    this.#entries.delete(id);
    this.#unstored.delete(id);
    attempt(() => localStorage.removeItem(this.prefix + id));
  }

  #read(key) {
    if (!key.startsWith(this.prefix)) return;
    const entry = attempt(() => JSON.parse(localStorage.getItem(key)));
    if (entry) this.#entries.set(entry.id, entry);
    else this.#entries.delete(key.slice(this.prefix.length));
  }
}

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
