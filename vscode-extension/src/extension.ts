import * as vscode from "vscode";
import { Catalogue } from "./catalogue";
import { openReport, tagFile } from "./commands";
import { PATH_SETTING, Program } from "./program";
import { Server } from "./server";
import { statusBar } from "./statusBar";
import { requirementsView } from "./view";

let stopServer: (() => Promise<void>) | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("reqlens");
  const program = new Program(context.extensionPath, log);
  const server = new Server(program);
  stopServer = server.stop.bind(server);
  const catalogue = new Catalogue(program, server);
  const restart = server.restart.bind(server);
  context.subscriptions.push(
    log,
    catalogue,
    requirementsView(catalogue),
    statusBar(catalogue),
    vscode.commands.registerTextEditorCommand("reqlens.tagFile", ({ document }) => void tagFile(server, document)),
    vscode.commands.registerCommand("reqlens.openReport", () => openReport(program)),
    vscode.commands.registerCommand("reqlens.restart", restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(PATH_SETTING) && restart()),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  await stopServer?.();
}
