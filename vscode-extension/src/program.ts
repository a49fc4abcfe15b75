import { execFile } from "node:child_process";
import * as path from "node:path";
import * as vscode from "vscode";

export const PATH_SETTING = "reqlens.server.path";

export interface Run {
  /** False if it could not start, or could not do the whole job. The log has the cause. */
  succeeded: boolean;
  stdout: string;
}

/** The `reqlens` executable. */
export class Program {
  constructor(
    private readonly extensionPath: string,
    readonly log: vscode.OutputChannel,
  ) {}

  /** Always absolute, so that neither the current folder nor an untrusted workspace can supply the program. */
  get path(): string {
    const bundled = path.join(this.extensionPath, "dist/bin", process.platform === "win32" ? "reqlens.exe" : "reqlens");
    const trusted = vscode.workspace.isTrusted ? workspaceFolders()[0] : undefined;
    const chosen = vscode.workspace.getConfiguration().get<string>(PATH_SETTING);
    return chosen ? path.resolve(trusted ?? this.extensionPath, chosen) : bundled;
  }

  run(args: string[], cwd?: string): Promise<Run> {
    return new Promise((resolve) => {
      execFile(this.path, args, { cwd, maxBuffer: Infinity }, (error, stdout) => {
        if (error) this.log.appendLine(error.message);
        resolve({ succeeded: !error, stdout });
      });
    });
  }
}

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}
