import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { showError, showLog } from "./messages";
import { type Program, workspaceFolders } from "./program";
import type { Requirement } from "./requirement";
import type { Server } from "./server";

/** A webview swallows clicks on links within the page, and the report filters its table through those. */
const FOLLOW_LINKS = `<script>
  addEventListener("click", ({ target }) => {
    const link = target.closest("a");
    if (link) location.hash = link.hash;
  });
</script>`;

/** Goes through the server's code action, so that it works on unsaved text and one undo takes it back. */
export async function tagFile(server: Server, document: vscode.TextDocument): Promise<void> {
  const actionsToResolve = 1;
  const [action] = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    document.uri,
    new vscode.Range(0, 0, 0, 0),
    "source.tagRequirements",
    actionsToResolve,
  );
  if (action?.edit?.size) await vscode.workspace.applyEdit(action.edit);
  else void vscode.window.showInformationMessage(whyNoTags(await server.requirements(document.uri)));
}

function whyNoTags(requirements: Requirement[] | null): string {
  if (requirements === null)
    return "reqlens is not reading this file. It reads Markdown and ReqIF, while its server runs.";
  if (requirements.length > 0) return "Each requirement has a confirmed or up-to-date tag.";
  return "No requirements found. Try <!-- reqlens: on --> at the top.";
}

export async function openReport(program: Program): Promise<void> {
  const progress = { location: vscode.ProgressLocation.Window, title: "Writing the requirements report" };
  const html = await vscode.window.withProgress(progress, () => report(program));
  if (html === undefined) return;
  const options = {
    enableScripts: true,
    enableFindWidget: true,
    retainContextWhenHidden: true,
    localResourceRoots: [],
  };
  vscode.window.createWebviewPanel(
    "reqlens.report",
    "Requirements Report",
    vscode.ViewColumn.Active,
    options,
  ).webview.html = html + FOLLOW_LINKS;
}

async function report(program: Program): Promise<string | undefined> {
  const scratch = await fs.mkdtemp(path.join(os.tmpdir(), "reqlens-"));
  const page = path.join(scratch, "report.html");
  const folders = workspaceFolders();
  // The report names files by the paths that it is given, and relative ones read better.
  const paths = folders.map((folder) => path.relative(folders[0] ?? "", folder) || ".");
  const { workspaceFile } = vscode.workspace;
  const title = workspaceFile?.scheme === "file" ? [`--title=${path.parse(workspaceFile.fsPath).name}`] : [];
  const { succeeded } = await program.run(["report", "-o", page, ...title, "--", ...paths], folders[0]);
  if (!succeeded) {
    showError("reqlens could not report on every file.", showLog(program.log));
  }
  const html = await fs.readFile(page, "utf8").catch(() => undefined);
  await fs.rm(scratch, { recursive: true });
  return html;
}
