import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  ShowMessageNotification,
} from "vscode-languageclient/node";
import { showError, showLog } from "./messages";
import { PATH_SETTING, type Program } from "./program";
import type { Requirement } from "./requirement";

const DOCUMENTS = [
  { language: "markdown", scheme: "file" },
  { language: "markdown", scheme: "untitled" },
  { pattern: "**/*.[rR][eE][qQ][iI][fF]", scheme: "file" },
  { pattern: "**/*.[rR][eE][qQ][iI][fF].[xX][mM][lL]", scheme: "file" },
  { pattern: "**/reqlens.toml", scheme: "file" },
];

/** One language server for the window. It finds each file's settings itself, whichever folder the file is in. */
export class Server {
  private readonly reviewed = new vscode.EventEmitter<vscode.Uri>();
  private readonly started = new vscode.EventEmitter<void>();
  /** A document was opened, edited or closed, or its settings changed. */
  readonly onDidReview = this.reviewed.event;
  readonly onDidStart = this.started.event;
  private client?: LanguageClient;
  private lastRestart = Promise.resolve();

  constructor(private readonly program: Program) {}

  /** Restarts queue up, so that two never leave two servers. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => {
        this.program.log.appendLine(String(error));
        showError(
          `reqlens cannot start ${this.program.path}. Correct ${PATH_SETTING} if it is set, or else reinstall the extension.`,
          {
            "Open Settings": () => vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING),
            ...showLog(this.program.log),
          },
        );
      });
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    // If it does not stop in time, the library kills it.
    if (this.client?.isRunning()) await this.client.dispose().catch(() => undefined);
  }

  /** `null` if the server does not have the document open. */
  async requirements(document: vscode.Uri): Promise<Requirement[] | null> {
    if (!this.client?.isRunning()) return null;
    const uri = this.client.code2ProtocolConverter.asUri(document);
    return this.client.sendRequest("reqlens/requirements", { uri });
  }

  private async start(): Promise<void> {
    const { stdout: version } = await this.program.run(["--version"]);
    if (!version.startsWith("reqlens ")) throw new Error("The program did not give a version of reqlens.");
    this.program.log.append(version);
    this.client = new LanguageClient(
      "reqlens",
      "reqlens",
      { command: this.program.path, args: ["server"] },
      this.options(),
    );
    // The server speaks up only about faults. With a button, the notification shows its whole text.
    this.client.onNotification(ShowMessageNotification.type, ({ message }) => {
      this.program.log.appendLine(message);
      showError(message, showLog(this.program.log));
    });
    await this.client.start();
    this.started.fire();
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: DOCUMENTS,
      outputChannel: this.program.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        handleDiagnostics: (uri, diagnostics, next) => {
          next(uri, diagnostics);
          this.reviewed.fire(uri);
        },
      },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          showError("The reqlens server has stopped. Restart it; if it stops again, the log says why.", {
            Restart: () => this.restart(),
            ...showLog(this.program.log),
          });
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    };
  }
}
