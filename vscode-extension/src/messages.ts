import * as vscode from "vscode";

type Remedies = Record<string, () => unknown>;

/** Shows an error with a button for each remedy. */
export function showError(message: string, remedies: Remedies): void {
  // A notification turns `[text](command:…)` into a link, and a message may quote a workspace's file.
  const inert = message.replaceAll("](", "] (");
  void vscode.window.showErrorMessage(inert, ...Object.keys(remedies)).then((chosen) => chosen && remedies[chosen]?.());
}

export function showLog(log: vscode.OutputChannel): Remedies {
  return { "Show Log": log.show.bind(log) };
}
