// Starts Hornbook's language server, and registers the commands.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { findHornbook } from "./installation";
import { checkAgainstHandout, loadAtPrompt } from "./running";

let client: LanguageClient | undefined;

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  // A server that never started cannot be stopped.
  await running?.dispose().catch(() => undefined);
}

async function start(files: vscode.FileSystemWatcher, log: vscode.OutputChannel): Promise<void> {
  await stop();
  const command = await findHornbook();
  if (command === undefined) return;
  client = new LanguageClient(
    "hornbook",
    "Hornbook",
    { command, args: ["--lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "prolog" })),
      synchronize: { fileEvents: files },
      outputChannel: log,
    },
  );
  // The client shows the reason itself.
  await client.start().catch(() => undefined);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const files = vscode.workspace.createFileSystemWatcher("**/*.{pl,PL,plt,pro,prolog,pl.txt}");
  const log = vscode.window.createOutputChannel("Hornbook Server");
  const marks = vscode.window.createOutputChannel("Hornbook");
  // One start at a time, so that no server is left behind.
  let started = Promise.resolve();
  const restart = (): Promise<void> => (started = started.then(() => start(files, log)));
  context.subscriptions.push(
    files,
    log,
    marks,
    vscode.commands.registerCommand("hornbook.load", loadAtPrompt),
    vscode.commands.registerCommand("hornbook.check", () => checkAgainstHandout(context, marks)),
    vscode.commands.registerCommand("hornbook.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("hornbook.path")) await restart();
    }),
  );
  await restart();
}

export const deactivate = stop;
