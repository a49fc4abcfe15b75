import * as fs from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { type Program, workspaceFolders } from "./program";
import type { Requirement } from "./requirement";
import type { Server } from "./server";

/** The files whose change can alter what a scan finds. */
const SCANNED = /(\.(md|markdown|mdown|mkd|reqif|reqifz|reqif\.xml|gitignore)|\/reqlens(\.toml|-model\.json))$/i;
const QUIET_MS = 300;

type ByDocument = Map<string, Requirement[]>;

/** The requirements of the window: open documents as the server has them, and the rest as they are on disk. */
export class Catalogue implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** Whether the last scan failed on some file. */
  isPartial = false;
  private readonly open: ByDocument = new Map();
  private readonly edited = new Set<string>();
  private onDisk: ByDocument = new Map();
  private diskIsStale = true;
  private followsDisk = false;
  private timer?: NodeJS.Timeout;
  private lastUpdate = Promise.resolve();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly program: Program,
    private readonly server: Server,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher("**");
    const onWrite = (uri: vscode.Uri) => {
      if (SCANNED.test(uri.path) && !this.open.has(uri.toString())) this.rescan();
    };
    this.listeners = vscode.Disposable.from(
      watcher,
      // A folder that comes or goes is one event, with none for its files.
      watcher.onDidCreate(async (uri) => {
        const created = await fs.stat(uri.fsPath).catch(() => undefined);
        if (created?.isDirectory()) this.rescan();
        else onWrite(uri);
      }),
      watcher.onDidChange(onWrite),
      watcher.onDidDelete((uri) => {
        const deleted = uri.toString();
        if (SCANNED.test(uri.path) || [...this.onDisk.keys()].some((file) => file.startsWith(`${deleted}/`)))
          this.rescan();
      }),
      server.onDidStart(() => {
        for (const document of this.open.keys()) this.edited.add(document);
        this.rescan();
      }),
      server.onDidReview((uri) => {
        this.edited.add(uri.toString());
        this.updateSoon();
      }),
    );
  }

  of(document: vscode.Uri): Requirement[] {
    return this.open.get(document.toString()) ?? [];
  }

  /** By URI. */
  all(): ByDocument {
    return new Map([...this.onDisk, ...this.open]);
  }

  /** A scan classifies the whole workspace, so it runs only while someone looks at the result. */
  followDisk(follows: boolean): void {
    this.followsDisk = follows;
    this.updateSoon();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
  }

  private rescan(): void {
    this.diskIsStale = true;
    this.updateSoon();
  }

  private updateSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.lastUpdate = this.lastUpdate
        .then(() => this.update())
        .catch((error: unknown) => {
          this.program.log.appendLine(String(error));
        });
    }, QUIET_MS);
  }

  private async update(): Promise<void> {
    const before = this.state();
    for (const document of [...this.edited]) {
      this.edited.delete(document);
      const requirements = await this.server.requirements(vscode.Uri.parse(document));
      if (requirements) this.open.set(document, requirements);
      // Its saves were passed over while it was open.
      else if (this.open.delete(document)) this.diskIsStale = true;
    }
    if (this.followsDisk && this.diskIsStale) {
      this.diskIsStale = false;
      await vscode.window.withProgress({ location: { viewId: "reqlens.requirements" } }, () => this.scan());
    }
    // Each event redraws the view, and most typing changes no requirement.
    if (!isDeepStrictEqual(before, this.state())) this.changed.fire();
  }

  private state(): unknown {
    return [new Map(this.open), this.onDisk, this.isPartial];
  }

  private async scan(): Promise<void> {
    const folders = workspaceFolders();
    const run = folders.length > 0 ? await this.program.run(["classify", "--format", "json", ...folders]) : undefined;
    this.isPartial = run?.succeeded === false;
    this.onDisk = new Map();
    for (const row of JSON.parse(run?.stdout || "[]") as (Requirement & { file: string })[]) {
      const document = vscode.Uri.file(row.file).toString();
      const rows = this.onDisk.get(document) ?? [];
      rows.push(row);
      this.onDisk.set(document, rows);
    }
  }
}
