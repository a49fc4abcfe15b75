import * as vscode from "vscode";
import type { Catalogue } from "./catalogue";
import { KINDS } from "./requirement";

/** Counts the active document's requirements. It shows in specifications only. */
export function statusBar(catalogue: Catalogue): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("count", vscode.StatusBarAlignment.Left);
  item.name = "Requirement Count";
  item.tooltip = "The functional and non-functional requirements in this file. Click to list the workspace's.";
  item.command = "reqlens.requirements.focus";
  const update = () => {
    const document = vscode.window.activeTextEditor?.document;
    const requirements = document ? catalogue.of(document.uri) : [];
    const counts = KINDS.map(
      ({ name, abbreviation }) => `${requirements.filter(({ kind }) => kind === name).length} ${abbreviation}`,
    );
    item.text = `$(checklist) ${counts.join(" · ")}`;
    if (requirements.length > 0) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(item, catalogue.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}
