// Runs queries in a worker, one at a time: loads the program if it has changed, shows each slice
// of the run, asks the user when the query waits, and replaces the worker if it is lost.

import { button, h, reason } from "../dom";
import { Connection } from "../engine/connection";
import type { Program, Slice, TextFile, Way } from "../engine/protocol";
import type { Choice, Entry } from "./entry";
import type { Source } from "./message";

export interface Request {
  program: Program;
  /** With none, the program is only loaded. `name` is what messages call it. */
  query?: { name: string; text: string; way: Way };
}

/** The rest of the page, as a conversation sees it. */
export interface Page {
  source: Source;
  /** The program has written a file. */
  keep(file: TextFile): void;
  /** A query has begun or ended. */
  setBusy(isBusy: boolean): void;
}

const STOP_PATIENCE_MS = 1000;
const NAP_MS = 10;
/** "All" rests after so many, since they may never end. */
const MOST_ANSWERS = 1000;

const MORE: Choice<number>[] = [
  { label: "Next", value: 1, hint: "One more answer. Enter or ; does the same." },
  { label: "Next 10", value: 10, hint: "Ten more answers" },
  { label: "All", value: MOST_ANSWERS, hint: `All the rest, ${MOST_ANSWERS} at a time` },
];

const TRACER_KEYS: Choice<string>[] = [
  { label: "Next port", value: "c", hint: "Go on to the next port. Enter does the same." },
  { label: "Skip", value: "s", hint: "Run this goal to its end" },
  { label: "Out", value: "u", hint: "Run to the end of the goal that called this one" },
  { label: "Retry", value: "r", hint: "Go back to the call of this goal" },
  { label: "Finish", value: "n", hint: "Go on without stepping" },
];

export class Conversation {
  private connection: Connection;
  /** Whether the worker has loaded a file's program to its end. A cell's is never used twice. */
  private isFileReady = false;
  private hasLoadedFile = false;
  private turn = Promise.resolve();
  private turns = 0;
  private isBusy = false;
  private isStopping = false;
  /** Ends a wait for the user, with the first choice or with none. */
  private waiting: { goOn?: () => void; giveUp: () => void } | undefined;
  private watchdog: number | undefined;
  private whyButton: HTMLElement | undefined;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly page: Page,
  ) {
    this.connection = new Connection(module);
  }

  ask({ program, query }: Request, entry: Entry): void {
    this.take(entry, program, async () => {
      const isLoaded =
        this.isFileReady && query && (await this.connection.call((it) => it.holds(program)));
      if (!isLoaded && !(await this.load(program, entry))) return;
      if (!query) return entry.note("Loaded.");
      await this.connection.call((it) => it.ask(query.name, query.text, query.way));
      const events = await this.follow(entry);
      if (events.some((event) => event.kind === "false" && event.hasReason))
        this.offerWhy(entry, program);
    });
  }

  /** Does the first thing on offer. Tells whether there was one. */
  goOn(): boolean {
    const goOn = this.waiting?.goOn;
    goOn?.();
    return Boolean(goOn);
  }

  stop(): void {
    if (!this.isBusy || this.isStopping) return;
    this.isStopping = true;
    this.waiting?.giveUp();
    const { connection } = this;
    this.watchdog = window.setTimeout(() => connection.end("it did not stop"), STOP_PATIENCE_MS);
  }

  /** Stops what is running, and then does some work, unless still newer work has come by then. */
  private take(entry: Entry, program: Program, work: () => Promise<void>): void {
    this.stop();
    const number = ++this.turns;
    this.turn = this.turn.then(async () => {
      this.whyButton?.remove();
      this.page.setBusy((this.isBusy = true));
      this.isStopping = false;
      if (number !== this.turns) this.stop();
      if (!this.connection.isAlive) this.replaceWorker(entry, "The engine had stopped working");
      try {
        await work();
      } catch (thrown) {
        await this.recover(entry, program, reason(thrown));
      }
      clearTimeout(this.watchdog);
      this.page.source.putOut();
      entry.element.classList.remove("running");
      this.page.setBusy((this.isBusy = false));
    });
  }

  private replaceWorker(entry: Entry, cause: string): void {
    clearTimeout(this.watchdog);
    this.connection.end(cause);
    this.connection = new Connection(this.module);
    this.isFileReady = false;
    this.hasLoadedFile = this.isStopping = false;
    entry.setControls();
    entry.note(`${cause}, so a new one was started. Asserted facts were lost.`, "strong");
  }

  private async recover(entry: Entry, program: Program, why: string): Promise<void> {
    // If loading was the trouble, it would only be so again.
    const reloads = this.isFileReady;
    if (this.isStopping) entry.show({ kind: "stopped" });
    this.replaceWorker(
      entry,
      this.isStopping ? "The engine did not stop within a second" : `The engine was lost (${why})`,
    );
    if (reloads) await this.load(program, entry).catch(() => false);
  }

  /** Tells whether it got to the end. */
  private async load(program: Program, entry: Entry): Promise<boolean> {
    this.isFileReady = false;
    const main = await this.connection.call((it) => it.load(program));
    const isFile = program.cell === undefined;
    if (isFile) {
      entry.note(
        this.hasLoadedFile
          ? `Reloaded ${main}. What earlier queries asserted is gone.`
          : `Loaded ${main}.`,
      );
    }
    this.hasLoadedFile = isFile;
    const events = await this.follow(entry);
    if (events.some((event) => event.kind === "stopped")) return false;
    this.isFileReady = isFile;
    if (this.isStopping) entry.show({ kind: "stopped" });
    return !this.isStopping;
  }

  private offerWhy(entry: Entry, program: Program): void {
    const explain = (): void =>
      this.take(entry, program, async () => {
        await this.connection.call((it) => it.why());
        await this.follow(entry);
      });
    this.whyButton = button("Why?", explain, { class: "primary" });
    entry.setControls(this.whyButton);
  }

  /** Runs what the worker has begun to its end. Gives the events of the last slice. */
  private async follow(entry: Entry): Promise<Slice["events"]> {
    let [wanted, isTold] = [1, false];
    for (;;) {
      entry.element.classList.add("running");
      const { state, events } = await this.connection.call((it) => it.run(wanted));
      wanted -= events.filter((event) => event.kind === "answer").length;
      this.show(events, entry);
      if (state === "done") {
        entry.endAnswer(" .");
        return events;
      }
      if (state === "sleeping") await new Promise((wake) => setTimeout(wake, NAP_MS));
      else if (state !== "running") wanted = await this.wait(state, entry, wanted);
      if (this.isStopping && (!isTold || state === "resting")) {
        isTold = true;
        await this.connection.call((it) => it.stop());
      }
    }
  }

  private show(events: Slice["events"], entry: Entry): void {
    for (const event of events) {
      entry.show(event);
      if (event.kind === "file" && event.text !== null)
        this.page.keep({ name: event.name, text: event.text });
    }
    const port = events.findLast((event) => event.kind === "port");
    if (port?.place) this.page.source.reveal(port.place, port.port);
    else if (port) this.page.source.putOut();
  }

  /** Gives the number of answers that are then wanted. */
  private async wait(state: Slice["state"], entry: Entry, wanted: number): Promise<number> {
    if (this.isStopping) return wanted;
    entry.element.classList.remove("running");
    const reply = await new Promise<number | string | undefined | null>((choose) => {
      const choices: Choice<number | string>[] = state === "key" ? TRACER_KEYS : MORE;
      const goOn = state === "line" ? undefined : (): void => choose(choices[0]?.value);
      this.waiting = { goOn, giveUp: () => choose(null) };
      if (state === "line") entry.askForLine(choose);
      else entry.offer(choices, choose);
    });
    this.waiting = undefined;
    entry.setControls();
    if (typeof reply === "number") return reply;
    if (reply !== null) await this.connection.call((it) => it.reply(reply));
    return wanted;
  }
}

export function askedTitle(text: string): HTMLElement {
  return h("pre", { class: "asked" }, h("span", { class: "quiet" }, "?- "), text);
}
