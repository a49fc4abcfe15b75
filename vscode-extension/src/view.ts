import * as vscode from "vscode";
import type { Catalogue } from "./catalogue";
import { KINDS, type Requirement } from "./requirement";

interface Placed extends Requirement {
  uri: vscode.Uri;
}

interface Node extends vscode.TreeItem {
  children?: () => Node[];
}

/** Kinds, then subtypes and categories, then requirements. A requirement is under each of its categories. */
export function requirementsView(catalogue: Catalogue): vscode.Disposable {
  const view = vscode.window.createTreeView<Node>("reqlens.requirements", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: catalogue.onDidChange,
      getTreeItem: (node) => node,
      getChildren: (node) => (node ? node.children?.() : kinds(catalogue)),
    },
  });
  catalogue.followDisk(view.visible);
  return vscode.Disposable.from(
    view,
    view.onDidChangeVisibility(({ visible }) => {
      catalogue.followDisk(visible);
    }),
    catalogue.onDidChange(() => {
      view.message = catalogue.isPartial ? "Some files could not be read. The reqlens output names them." : "";
    }),
  );
}

function kinds(catalogue: Catalogue): Node[] {
  const all = [...catalogue.all()].flatMap(([document, requirements]) => {
    const uri = vscode.Uri.parse(document);
    return requirements.map((requirement) => ({ ...requirement, uri }));
  });
  return KINDS.flatMap(({ name, title }) => {
    const members = all.filter(({ kind }) => kind === name);
    const node = {
      id: name,
      label: title,
      description: String(members.length),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      children: () => groups(name, members),
    };
    return members.length > 0 ? [node] : [];
  });
}

function groups(kind: string, requirements: Placed[]): Node[] {
  const group = (label: string, icon: string, members: Placed[]): Node => ({
    id: `${kind}/${label}`,
    label,
    description: String(members.length),
    iconPath: new vscode.ThemeIcon(icon),
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    children: () => members.map(leaf),
  });
  const by = (icon: string, namesOf: (requirement: Placed) => string[]) =>
    [...new Set(requirements.flatMap(namesOf))].sort().map((name) => {
      const members = requirements.filter((requirement) => namesOf(requirement).includes(name));
      return group(name, icon, members);
    });
  return [
    ...by("symbol-method", ({ subtype }) => (subtype ? [subtype] : [])),
    ...by("tag", ({ categories }) => categories),
  ];
}

function leaf({ uri, entry, line, id, text }: Placed): Node {
  const place = `${vscode.workspace.asRelativePath(uri)}${entry ? `!${entry}` : ""}:${line}`;
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  return {
    label: id ? `${id} ${text}` : text,
    description: place,
    iconPath: new vscode.ThemeIcon("circle-small-filled"),
    tooltip: `${text}\n${place}`,
    // An editor cannot open a document inside an archive.
    command: entry ? undefined : { title: "Open", command: "vscode.open", arguments: [uri, { selection }] },
  };
}
