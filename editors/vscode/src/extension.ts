// Starts `wetpaint lsp` for shaders and sketch.toml, and opens a sketch in wetpaint's window.

import { spawn } from "node:child_process";
import { dirname } from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** How to run wetpaint, as the settings have it. */
interface Program {
  command: string;
  /** The window and the server both take these. */
  flags: string[];
  cwd: string | undefined;
}

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("wetpaint", { log: true });
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("wetpaint.open", (file?: vscode.Uri) => openWindow(file, log)),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("wetpaint")) {
        await deactivate();
        await startServer(log);
      }
    }),
  );
  await startServer(log);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}

function program(): Program {
  const settings = vscode.workspace.getConfiguration("wetpaint");
  return {
    command: settings.get("path", "wetpaint"),
    flags: settings.get<string[]>("includes", []).map((folder) => `--include=${folder}`),
    cwd: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
  };
}

async function startServer(log: vscode.LogOutputChannel): Promise<void> {
  const { command, flags, cwd } = program();
  const documentSelector = [
    { scheme: "file", language: "glsl" },
    { scheme: "file", language: "wgsl" },
    { scheme: "file", pattern: "**/sketch.toml" },
  ];
  const server = { command, args: ["lsp", ...flags], options: { cwd } };
  client = new LanguageClient("wetpaint", server, { documentSelector, outputChannel: log });
  try {
    await client.start();
  } catch {
    reportMissing(command);
  }
}

function reportMissing(command: string): void {
  void vscode.window.showErrorMessage(`"${command}" could not be started. Give its whole path in the setting wetpaint.path.`);
}

/** The server knows which sketch includes a library, and which shader of a gallery is meant. */
async function sketchOf(file: vscode.Uri): Promise<string> {
  const question = { textDocument: { uri: file.toString() } };
  const sketch = client?.isRunning() ? await client.sendRequest<string | null>("wetpaint/sketch", question) : null;
  return sketch ?? dirname(file.fsPath);
}

async function openWindow(chosen: vscode.Uri | undefined, log: vscode.LogOutputChannel): Promise<void> {
  const { command, flags, cwd } = program();
  const file = chosen ?? vscode.window.activeTextEditor?.document.uri;
  const sketch = file?.scheme === "file" ? await sketchOf(file) : cwd;
  if (sketch === undefined) {
    void vscode.window.showErrorMessage("Open a shader or a sketch's folder first.");
    return;
  }
  // The window may hold unsaved work, so it must outlive the editor.
  const child = spawn(command, [sketch, ...flags], { cwd, detached: true, stdio: ["ignore", "ignore", "pipe"] });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    log.append(text);
  });
  child.on("error", () => {
    reportMissing(command);
  });
  child.on("exit", (code) => {
    if (code !== 0) {
      log.show(true);
    }
  });
  child.unref();
}
