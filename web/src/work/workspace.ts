// The one copy of the work that the page shows. Each change is saved at once, and other tabs with
// the same work follow it.

import { isProgram } from "../engine/local";
import type { Program, TextFile } from "../engine/protocol";
import { parseSaved, storedText } from "./storage";
import { type Work, isNotebook, openFile, withFile } from "./work";

const MOST_HISTORY = 200;

export class Workspace {
  private readonly listeners: (() => void)[] = [];
  /** What the store held when it was last read or written. */
  private seen: string | null;
  private latestProgram: string | undefined;
  /** Whether the latest change is only in this tab. */
  isUnsaved = false;

  /** With no key, the work is not saved. */
  constructor(
    public work: Work,
    private readonly key: string | undefined,
  ) {
    this.seen = key === undefined ? null : storedText(key);
    // A tab that was asleep has missed the store's events.
    for (const event of ["storage", "pageshow", "focus"]) {
      addEventListener(event, () => this.catchUp() && this.tell());
    }
  }

  /** Calls the listener now, and after each change. */
  watch(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  change(make: (work: Work) => Partial<Work>): void {
    this.catchUp();
    this.work = { ...this.work, ...make(this.work), savedAt: Date.now() };
    this.save();
    this.tell();
  }

  write(file: TextFile): void {
    if (this.file(file.name)?.text !== file.text)
      this.change(({ files }) => ({ files: withFile(files, file) }));
  }

  remember(query: string): void {
    this.change(({ history }) => ({
      query: "",
      history: [...history.filter((earlier) => earlier !== query), query].slice(-MOST_HISTORY),
    }));
  }

  file(name: string): TextFile | undefined {
    return this.work.files.find((file) => file.name === name);
  }

  /** The open file's program, or that of the one before it if this is only data. */
  program(): Program {
    const runs = (name: string): boolean => isProgram(name) || isNotebook(name);
    const { files } = this.work;
    const names = [openFile(this.work).name, this.latestProgram, ...files.map((file) => file.name)];
    this.latestProgram = names.find((name) => name !== undefined && this.file(name) && runs(name));
    return { files, open: this.latestProgram ?? openFile(this.work).name };
  }

  private tell(): void {
    this.listeners.forEach((listener) => listener());
  }

  private save(): void {
    this.isUnsaved = true;
    if (this.key === undefined) return;
    const text = JSON.stringify(this.work);
    try {
      localStorage.setItem(this.key, text);
      [this.seen, this.isUnsaved] = [text, false];
    } catch {
      // The store is full or forbidden, and `isUnsaved` says so.
    }
  }

  /** Takes what another tab has saved, but keeps this tab's own file and query in view. */
  private catchUp(): boolean {
    const text = this.key === undefined ? null : storedText(this.key);
    if (text === null || text === this.seen || this.isUnsaved) return false;
    this.seen = text;
    const theirs = parseSaved(text);
    if (typeof theirs === "string") return false;
    this.work = { ...theirs, open: this.work.open, query: this.work.query };
    return true;
  }
}
