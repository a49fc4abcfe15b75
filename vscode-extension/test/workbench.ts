import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

/** Only ends a test that hangs. */
const PATIENCE_MS = 120_000;

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "window.autoDetectColorScheme": true,
  "files.autoSave": "off",
  "files.defaultLanguage": "markdown",
  "editor.hover.above": false,
  "editor.occurrencesHighlight": "off",
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
};

/** A real VS Code with the packaged extension installed: code-server on loopback, shown in Chromium. */
export class Workbench {
  private constructor(
    readonly page: Page,
    private readonly browser: Browser,
    private readonly codeServer: ChildProcess,
  ) {}

  static async open(home: string, workspace: string): Promise<Workbench> {
    const data = path.join(home, "data");
    fs.mkdirSync(path.join(data, "User"), { recursive: true });
    fs.writeFileSync(path.join(data, "User/settings.json"), JSON.stringify(SETTINGS));
    const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}" };
    const folders = ["--user-data-dir", data, "--extensions-dir", path.join(home, "extensions")];
    const vsix = path.resolve(`reqlens-${process.platform}-${process.arch}.vsix`);
    execFileSync("code-server", [...folders, "--install-extension", vsix], { env });

    const browser = await chromium.launch({
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await browser.newPage({ viewport: { width: 1360, height: 620 }, locale: "en-US" });
    page.setDefaultTimeout(PATIENCE_MS);

    const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const args = [...folders, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...offline];
    const codeServer = spawn("code-server", args, { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
    const workbench = new Workbench(page, browser, codeServer);
    try {
      await page.goto(`${await listeningAddress(codeServer.stdout)}?workspace=${encodeURIComponent(workspace)}`);
      await page.getByRole("tab", { name: "Requirements" }).waitFor();
    } catch (error) {
      await workbench.close();
      throw error;
    }
    return workbench;
  }

  async close(): Promise<void> {
    await this.browser.close();
    // Its process group holds the extension host and the language server too.
    if (this.codeServer.pid) process.kill(-this.codeServer.pid, "SIGKILL");
    await once(this.codeServer, "exit");
  }

  /** Picks from the quick input: a file by its name, or a command after `>`. */
  async pick(query: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(query);
    await this.page
      .locator(".quick-input-list .monaco-list-row", { hasText: query.replace(">", "") })
      .first()
      .click();
  }

  /** A line of the editor, hints included. The editor draws its spaces as no-break ones. */
  line(pattern: string): Locator {
    return this.page.locator(".editor-instance .view-line", { hasText: new RegExp(pattern.replaceAll(" ", "\\s+")) });
  }

  row(text: string | RegExp): Locator {
    return this.page.locator(".sidebar .monaco-list-row", { hasText: text });
  }

  notification(text: string): Locator {
    return this.page.locator(".notification-list-item", { hasText: text });
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: `out/screenshots/${name}.png`, animations: "disabled" });
  }
}

async function listeningAddress(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(output)) {
    const [address] = /http:\/\/127\.0\.0\.1:\d+\//.exec(line) ?? [];
    if (address) return address;
  }
  throw new Error("code-server ended before it listened");
}

export async function eventually(condition: () => boolean): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`never true: ${condition.toString()}`);
    await setTimeout(100);
  }
}
