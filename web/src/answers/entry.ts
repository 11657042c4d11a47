// One query in the page: what it has shown so far, and what it asks of the user next.

import { type Child, button, fill, form, h } from "../dom";
import type { Answer, Port, QueryEvent } from "../engine/protocol";
import { type Source, messageView, placeLink } from "./message";
import { pictureView, rowView, scroller, tableView } from "./pictures";

export interface Choice<Value> {
  label: string;
  value: Value;
  hint: string;
}

/** Deeper goals are indented no further. */
const DEEPEST = 16;

/** Programs that were written for a terminal colour their output and clear the screen. */
// eslint-disable-next-line no-control-regex -- It starts with the escape character.
const TERMINAL_CODE = /\x1b\[[\d;?]*[A-Za-z]/g;

export class Entry {
  private readonly flow = h("div", { class: "flow" });
  private readonly table = h("div");
  private readonly controls = h("div", { class: "controls" });
  readonly element: HTMLElement;
  private readonly answers: Answer[] = [];
  /** What follows the latest answer, once it is known whether another is wanted. */
  private ending: HTMLElement | undefined;
  private isTabled = false;
  /** The control that had the keyboard, so that its successor gets it. */
  private focused: string | undefined;

  constructor(
    title: Child,
    private readonly source: Source,
  ) {
    this.element = h("article", { class: "entry" }, title, this.flow, this.table, this.controls);
  }

  add(...parts: Child[]): void {
    this.flow.append(...parts.filter((part): part is Node | string => Boolean(part)));
  }

  note(text: string, kind = ""): void {
    this.add(h("p", { class: `remark ${kind}` }, text));
  }

  show(event: QueryEvent): void {
    if (event.kind !== "file") this.endAnswer(" ;");
    switch (event.kind) {
      case "output":
        return this.write(event.text.replace(TERMINAL_CODE, ""), event.isError);
      case "answer":
        return this.answer(event);
      case "false":
        return this.add(h("pre", { class: `false ${event.hasReason ? "" : "answer"}` }, "false."));
      case "message":
        return this.add(messageView(event, this.source));
      case "port":
        return this.port(event);
      case "cropped":
        return this.note("The output is cropped here, since there is too much of it to show.");
      case "stopped":
        return this.note("Stopped.", "strong");
      case "halted":
        return this.note(
          `The program halted${event.status ? `, with status ${event.status}` : ""}.`,
        );
      case "file":
        return this.note(
          event.text === null
            ? `Wrote ${event.name}. It is binary or over 1 MB, so it lasts only until the next reload.`
            : `Wrote ${event.name}.`,
        );
      default:
        return this.add(pictureView(event));
    }
  }

  private write(text: string, isError: boolean): void {
    const [last, kind] = [this.flow.lastElementChild, isError ? "output to-error" : "output"];
    if (last?.className === kind) last.append(text);
    else this.add(h("pre", { class: kind }, text));
  }

  private answer(answer: Answer): void {
    const ending = h("span", { class: "quiet" }, answer.fullStop);
    this.ending = answer.fullStop ? undefined : ending;
    const kind = answer.text === "true" ? "true" : "";
    const isRow = answer.names.length > 0;
    this.add(
      h("pre", { class: `answer ${kind} ${isRow ? "row" : ""}` }, answer.text, ending),
      ...answer.drawings.map(pictureView),
    );
    if (isRow) this.answers.push(answer);
    if (isRow && this.isTabled) this.addRow(answer);
  }

  /** Says whether another answer was looked for. */
  endAnswer(mark: string): void {
    if (this.ending) this.ending.textContent = mark;
    this.ending = undefined;
  }

  private port({ port, depth, goal, place }: Port): void {
    const link = place && placeLink(place, this.source, port);
    const text = h("code", {}, goal);
    text.style.paddingLeft = `${Math.min(depth - 1, DEEPEST)}ch`;
    const [name, level] = [h("b", {}, port), h("span", { class: "quiet" }, `(${depth})`)];
    this.add(h("div", { class: `port ${port}` }, name, " ", level, " ", text, " ", link));
  }

  setTabled(isTabled: boolean): void {
    this.isTabled = isTabled;
    this.element.classList.toggle("tabled", isTabled);
    fill(this.table);
    if (isTabled) this.answers.forEach((answer) => this.addRow(answer));
  }

  private addRow({ names, values, constraints }: Answer): void {
    if (!this.table.firstChild)
      fill(this.table, scroller("Table of answers", tableView(names, [])));
    const header = this.table.querySelector("thead tr");
    if (constraints.length > 0 && header?.childElementCount === names.length) {
      header.append(h("th", { scope: "col" }, "constraints"));
    }
    const cells = constraints.length > 0 ? [...values, constraints.join(",\n")] : values;
    this.table.querySelector("tbody")?.append(rowView(cells));
  }

  /** Replaces the controls. If one of them had the keyboard, its namesake gets it. */
  setControls(...controls: Child[]): void {
    const active = document.activeElement;
    if (this.controls.contains(active)) this.focused = active?.textContent ?? "";
    else if (active !== document.body) this.focused = undefined;
    fill(this.controls, ...controls);
    const buttons = [...this.controls.querySelectorAll("button")];
    if (this.focused === undefined) return;
    (buttons.find((it) => it.textContent === this.focused) ?? buttons[0])?.focus({
      preventScroll: true,
    });
  }

  offer<Value>(choices: Choice<Value>[], choose: (value: Value) => void): void {
    this.setControls(
      ...choices.map(({ label, value, hint }) =>
        button(label, () => choose(value), { title: hint }),
      ),
    );
  }

  /** With no line, the input has ended. */
  askForLine(reply: (line: string | undefined) => void): void {
    const field = h("input", {
      "aria-label": "Input",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    });
    const send = (): void => {
      this.add(h("pre", { class: "typed" }, field.value));
      reply(field.value);
    };
    const prompt = h("code", { "aria-hidden": "true" }, "|:");
    const buttons = [
      h("button", {}, "Send"),
      button("No more", () => reply(undefined), { title: "As at the end of a file" }),
    ];
    this.setControls(form(send, { class: "reply" }, prompt, field, ...buttons));
    field.focus();
  }
}
