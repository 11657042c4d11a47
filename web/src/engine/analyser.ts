// Asks about a program while it is typed, in a worker of its own. If that dies, it knows nothing.

import type { Remote } from "comlink";

import { Connection } from "./connection";
import type { Help, Message, Predicate, Program } from "./protocol";
import type { Calls } from "./worker";

const PATIENCE_SECONDS = 20;

export class Analyser {
  private connection: Connection | undefined;

  constructor(private readonly module: WebAssembly.Module) {}

  findings(program: Program): Promise<Message[]> {
    return this.ask((calls) => calls.findings(program));
  }

  predicates(program: Program): Promise<Predicate[]> {
    return this.ask((calls) => calls.predicates(program));
  }

  help(program: Program, name: string): Promise<Help[]> {
    return this.ask((calls) => calls.help(program, name));
  }

  private ask<Item>(make: (calls: Remote<Calls>) => Promise<Item[]>): Promise<Item[]> {
    if (!this.connection?.isAlive) this.connection = new Connection(this.module);
    return this.connection.call(make, PATIENCE_SECONDS).catch(() => []);
  }
}
