// The packaged extension as a user meets it. The steps build on each other.
// docs/vscode.png is a copy of out/screenshots/dark.png.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { eventually, Workbench } from "./workbench";

const SPEC = `# Dock requirements

## Functional requirements

- **FR-1** A rider shall be able to reserve a bike.
- **FR-2** The kiosk shall print a receipt after each rental.
- **FR-3** A rider shall be able to report a damaged bike.

## Non-functional requirements

- **NFR-1** All card data shall be encrypted at rest with AES-256.
- **NFR-2** The system shall respond to 95% of requests within 2 seconds.
- **NFR-3** The system shall send an e-mail with the invoice each month.
- **NFR-4** The app shall run on Android, iOS and Windows.
- **NFR-5** A new rider shall learn to use the app within 5 minutes.
`;

const home = fs.mkdtempSync(path.join(os.tmpdir(), "reqlens-test-"));
const at = (name: string) => path.join(home, name);
const read = (name: string) => fs.readFileSync(at(name), "utf8");
let code: Workbench;

function write(name: string, text: string, mode = 0o644): void {
  fs.mkdirSync(path.dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), text, { mode });
}

let hasFailed = false;

function step(name: string, run: () => Promise<void>): void {
  void test(name, async (context) => {
    if (hasFailed) {
      context.skip("an earlier step failed");
      return;
    }
    await run().catch(async (error: unknown) => {
      hasFailed = true;
      await code.screenshot("failure");
      throw error;
    });
  });
}

before(async () => {
  write("dock/spec.md", SPEC);
  write("dock/README.md", "# Dock\n\nYou should read the specification first.\n");
  write("supplier/uptime.reqif", fs.readFileSync("../tests/fixtures/dock.reqif", "utf8"));
  write("notes/reqlens.toml", '[rules]\nvauge = "off"\n');
  // The workspace's own server leaves its process id behind, which shows whether it was run.
  const own = `#!/bin/sh\n[ "$1" = server ] && echo $$ > ${at("pid")}\ntouch ${at("ran")}\nexec ${path.resolve("dist/bin/reqlens")} "$@"\n`;
  write("dock/own-server", own, 0o755);
  const workspace = {
    folders: [{ path: "dock" }, { path: "supplier" }, { path: "notes" }],
    settings: { "reqlens.server.path": "own-server" },
  };
  write("bikes.code-workspace", JSON.stringify(workspace));
  code = await Workbench.open(home, at("bikes.code-workspace"));
});

after(async () => {
  await code.close();
  fs.cpSync(at("data/logs"), "out/logs", { recursive: true });
  fs.rmSync(home, { recursive: true, maxRetries: 5 });
});

step("a specification gets hints, a warning and a count", async () => {
  await code.pick("spec.md");
  await code.line("AES-256\\. NFR · security").waitFor();
  await code.page.locator(".squiggly-warning").first().waitFor();
  await code.page.locator(".statusbar-item", { hasText: "3 FR · 5 NFR" }).waitFor();
});

step("the workspace's own server runs only once the workspace is trusted", async () => {
  assert.equal(fs.existsSync(at("ran")), false);
  await code.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await code.page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await eventually(() => fs.existsSync(at("pid")));
  await code.pick(">View: Close All Editors");
});

step("the view lists every folder's requirements, and a click goes there", async () => {
  await code.page.getByRole("tab", { name: "Requirements" }).click();
  await code.row(/^Non-functional6$/).waitFor();
  await code.row(/^performance/).click();
  await code.row("NFR-2 The system shall respond").click();
  await code.page.locator(".statusbar-item", { hasText: "Ln 12, Col 1" }).waitFor();
});

step("the view follows files on disk", async () => {
  write("supplier/more/locks.md", "# Requirements\n\n- FR-9 The lock shall open when a rider scans it.\n");
  await code.row(/^Functional4$/).waitFor();
  fs.rmSync(at("supplier/more"), { recursive: true });
  await code.row(/^Functional3$/).waitFor();
});

step("a hover explains the class", async () => {
  await code.row(/^enablement/).click();
  for (const colorScheme of ["dark", "light"] as const) {
    await code.page.emulateMedia({ colorScheme });
    await code.page.locator(`.monaco-workbench.${colorScheme === "dark" ? "vs-dark" : "vs"}`).waitFor();
    await code.line("NFR-5.* NFR · ").click({ position: { x: 200, y: 8 } });
    await code.pick(">Show or Focus Hover");
    await code.page.locator(".monaco-hover", { hasText: "Declared: NFR, by its id" }).waitFor();
    await code.screenshot(colorScheme);
    await code.page.keyboard.press("Escape");
  }
});

step("a quick fix writes a tag into the saved file", async () => {
  await code.line("AES-256").click({ position: { x: 200, y: 8 } });
  await code.page.keyboard.press("Control+.");
  await code.page.locator(".action-widget .monaco-list-row.focused", { hasText: "Tag as NFR · security" }).waitFor();
  await code.screenshot("quick-fix");
  await code.page.keyboard.press("Enter");
  await code.line("AES-256\\. \\[NFR: security").waitFor();
  await code.page.keyboard.press("Control+s");
  await eventually(() => read("dock/spec.md").includes("AES-256. [NFR: security"));
  assert.equal(read("dock/spec.md").replace(/ \[NFR: security.*\]/, ""), SPEC);
});

step("typing a tag offers classes, and the view follows unsaved text", async () => {
  await code.line("NFR-3").click({ position: { x: 200, y: 8 } });
  await code.page.keyboard.press("End");
  await code.page.keyboard.type(" [FR: ");
  await code.page.locator(".suggest-widget .monaco-list-row", { hasText: "policy" }).waitFor();
  await code.screenshot("completion");
  await code.page.keyboard.type("pol");
  await code.page.locator(".suggest-widget .monaco-list-row.focused", { hasText: "policy" }).waitFor();
  await code.page.keyboard.press("Tab");
  await code.line("each month\\. \\[FR: policy\\]").waitFor();
  await code.row(/^policy1$/).waitFor();
});

step("an id is renamed", async () => {
  await code.line("FR-3.* damaged").click({ position: { x: 45, y: 8 } });
  await code.page.keyboard.press("F2");
  await code.page.locator(".rename-box input:focus").fill("FR-30");
  await code.page.keyboard.press("Enter");
  await code.line("\\*FR-30\\*.* damaged").waitFor();
});

step("the command suggests tags for the rest of the file", async () => {
  await code.pick(">reqlens: Suggest Tags for This File");
  await code.line("2 seconds\\. \\[NFR\\?: performance").waitFor();
  await code.page.keyboard.press("Control+s");
  await eventually(() => read("dock/spec.md").match(/FR\?:/g)?.length === 6);
});

step("the report opens in the editor, and its links filter its table", async () => {
  await code.pick(">reqlens: Open Report");
  const report = code.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await report.locator('a[href="#show?kind=functional"]').waitFor();
  await report.getByRole("heading", { name: "bikes" }).waitFor();
  await code.screenshot("report");
  await report.locator("#requirements tbody tr", { hasText: "99.9%" }).waitFor();
  await report.locator('a[href="#show?kind=functional"]').click();
  await report.locator("#requirements tbody tr", { hasText: "99.9%" }).waitFor({ state: "detached" });
  await report.locator("#requirements tbody tr", { hasText: "print a receipt" }).waitFor();
  await code.pick(">View: Close Editor");
});

step("ReqIF gets hints and stays XML", async () => {
  await code.pick("uptime.reqif");
  await code.line("of the time.*NFR · availability").waitFor();
  await code.page.locator(".statusbar-item", { hasText: /^XML$/ }).waitFor();
  await code.screenshot("reqif");
});

step("an unsaved buffer gets hints", async () => {
  await code.pick(">File: New Untitled Text File");
  await code.page.getByRole("tab", { name: /Untitled-1/ }).waitFor();
  await code.page.keyboard.insertText("# Requirements\n\n- NFR-1 Passwords shall be encrypted with AES-256.\n");
  await code.line("Passwords.* NFR · security").waitFor();
});

step("faulty settings are reported, and their text makes no link", async () => {
  write("dock/reqlens.toml", 'tag-style = "[here](command:workbench.action.quit)"\n');
  await code.notification("reqlens.toml").waitFor();
  assert.equal(await code.notification("reqlens.toml").locator(".notification-list-item-message a").count(), 0);
  fs.rmSync(at("dock/reqlens.toml"));
});

step("the settings are checked and completed as they are typed", async () => {
  await code.pick("reqlens.toml");
  await code.line("vauge").waitFor();
  await code.page.locator(".squiggly-error").waitFor();
  await code.page.keyboard.press("Control+a");
  await code.page.keyboard.type("tag-style = ");
  await code.page.locator(".suggest-widget .monaco-list-row", { hasText: "brackets" }).waitFor();
  await code.screenshot("settings");
  await code.page.keyboard.press("Tab");
  await code.line('tag-style = "brackets"').waitFor();
  await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
  await code.page.getByRole("tab", { name: /Untitled-1/ }).click();
});

step("a crashed server is reported, and restarts on a click", async () => {
  process.kill(Number(read("pid")), "SIGKILL");
  await code.notification("server has stopped").waitFor();
  await code.screenshot("crash");
  await code.notification("server has stopped").getByRole("button", { name: "Restart" }).click();
  await code.line("Passwords").click();
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.insertText("- NFR-2 Pages shall load within 2 seconds.\n");
  await code.line("Pages.* NFR · performance").waitFor();
});

step("a missing server is reported with what to do", async () => {
  fs.rmSync(at("dock/own-server"));
  await code.pick(">reqlens: Restart Server");
  await code.notification("Correct reqlens.server.path").getByRole("button", { name: "Open Settings" }).waitFor();
  await code.screenshot("missing");
});
