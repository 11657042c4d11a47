// The page's side of a worker. Once the worker has died or been ended, every call to it fails.

import { type Remote, wrap } from "comlink";

import type { Calls } from "./worker";

export class Connection {
  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  private readonly calls = wrap<Calls>(this.worker);
  private readonly waiting = new Set<(death: Error) => void>();
  private death: Error | undefined;

  constructor(module: WebAssembly.Module) {
    const die = (): void => this.end("it crashed, or ran out of memory");
    this.worker.addEventListener("error", die);
    // A worker that the browser kills sends no word, but lets go of its lock.
    const lock = "locks" in navigator ? crypto.randomUUID() : undefined;
    this.calls
      .start(module, lock)
      .then(() => lock && navigator.locks.request(lock, die), die)
      .catch(die);
  }

  get isAlive(): boolean {
    return !this.death;
  }

  /** The worker is ended if it takes more than `seconds`. */
  call<Result>(make: (calls: Remote<Calls>) => Promise<Result>, seconds?: number): Promise<Result> {
    if (this.death) return Promise.reject(this.death);
    const timer = seconds && setTimeout(() => this.end("it did not end in time"), seconds * 1000);
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      void make(this.calls)
        .then(resolve, () => this.end("it crashed, or ran out of memory"))
        .finally(() => {
          clearTimeout(timer);
          this.waiting.delete(reject);
        });
    });
  }

  end(why: string): void {
    const death = (this.death ??= new Error(why));
    this.worker.terminate();
    this.waiting.forEach((reject) => reject(death));
  }
}
