// Finds the hornbook command, or says how to get it.

import { homedir } from "node:os";
import { delimiter, join } from "node:path";

import * as vscode from "vscode";
import which from "which";

const HOW_TO_INSTALL =
  "Install Hornbook's wheel with `pipx install FILE.whl` or `uv tool install FILE.whl`, " +
  "or run `cargo install --locked --path .` in its source. " +
  "If it is installed already, give its full path in the setting hornbook.path.";

async function explain(name: string): Promise<void> {
  const [again, settings] = ["Try Again", "Open Settings"];
  const message = `The command ${name} was not found. ${HOW_TO_INSTALL}`;
  const choice = await vscode.window.showErrorMessage(message, again, settings);
  if (choice === again) {
    await vscode.commands.executeCommand("hornbook.restart");
  } else if (choice === settings) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "hornbook.path");
  }
}

/** The command's full path. If there is none, the user is told. */
export async function findHornbook(): Promise<string | undefined> {
  const name = vscode.workspace.getConfiguration("hornbook").get<string>("path") || "hornbook";
  // Where pipx, uv and cargo put it. An editor that was open at the time has an older PATH.
  const usual = [".local", ".cargo"].map((folder) => join(homedir(), folder, "bin"));
  const path = [process.env.PATH, ...usual].filter(Boolean).join(delimiter);
  const found = await which(name, { path, nothrow: true });
  if (found === null) void explain(name);
  return found ?? undefined;
}
