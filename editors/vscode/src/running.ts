// The commands that run a program. No shell stands between, so a file's name stays a name.

import { spawn } from "node:child_process";
import { basename, dirname } from "node:path";

import * as vscode from "vscode";

import { findHornbook } from "./installation";

let prompt: vscode.Terminal | undefined;

/** Saves the Prolog files, and gives the command and the path of the file that is being edited. */
async function prepare(): Promise<{ command: string; file: string } | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== "prolog" || document.isUntitled) {
    void vscode.window.showInformationMessage("First open a Prolog file, or save this one.");
    return undefined;
  }
  // It may load any of the others.
  for (const other of vscode.workspace.textDocuments) {
    const isUnsaved = other.languageId === "prolog" && other.isDirty && !other.isUntitled;
    if (isUnsaved && !(await other.save())) return undefined;
  }
  const command = await findHornbook();
  return command === undefined ? undefined : { command, file: document.uri.fsPath };
}

export async function loadAtPrompt(): Promise<void> {
  const ready = await prepare();
  if (ready === undefined) return;
  prompt?.dispose();
  prompt = vscode.window.createTerminal({
    name: `Hornbook: ${basename(ready.file)}`,
    shellPath: ready.command,
    shellArgs: [ready.file],
    cwd: dirname(ready.file),
    isTransient: true,
  });
  prompt.show();
}

export async function checkAgainstHandout(
  context: vscode.ExtensionContext,
  marks: vscode.OutputChannel,
): Promise<void> {
  const ready = await prepare();
  if (ready === undefined) return;
  const [folder, memory] = [dirname(ready.file), `handout of ${ready.file}`];
  const chosen = await vscode.window.showOpenDialog({
    title: `The handout for ${basename(ready.file)}`,
    openLabel: "Check",
    defaultUri: vscode.Uri.file(context.workspaceState.get(memory, folder)),
  });
  const handout = chosen?.[0]?.fsPath;
  if (handout === undefined) return;
  await context.workspaceState.update(memory, handout);

  marks.clear();
  marks.show(true);
  const location = vscode.ProgressLocation.Notification;
  const title = `Checking ${basename(ready.file)}`;
  await vscode.window.withProgress({ location, title, cancellable: true }, (_, cancel) => {
    const words = ["--check", handout, "--", basename(ready.file)];
    const check = spawn(ready.command, words, { cwd: folder, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [check.stdout, check.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => marks.append(text));
    }
    check.on("error", (error) => marks.appendLine(error.message));
    cancel.onCancellationRequested(() => check.kill());
    return new Promise((resolve) => check.on("close", resolve));
  });
}
