// Builds reqlens-TARGET.vsix with the server inside.
//
//   --server FILE   bundle this program, in place of a release build of the checkout
//   --target NAME   VS Code's name for the platform that it runs on [default: this one]
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const { server, target } = parseArgs({
  options: { server: { type: "string" }, target: { type: "string", default: `${process.platform}-${process.arch}` } },
}).values;

fs.rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  external: ["vscode"],
});

if (server === undefined) {
  execFileSync("cargo", ["install", "--locked", "--no-track", "--path", "..", "--root", "dist"], { stdio: "inherit" });
} else {
  const bundled = `dist/bin/reqlens${target.startsWith("win32") ? ".exe" : ""}`;
  fs.cpSync(server, bundled);
  fs.chmodSync(bundled, 0o755);
}

for (const name of ["LICENSE-MIT", "LICENSE-APACHE", "THIRD-PARTY-NOTICES.txt"]) {
  fs.cpSync(path.join("..", name), path.join("dist", name));
}
const bundledPackages = Object.keys(metafile.inputs).flatMap(
  (input) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
);
for (const folder of new Set(bundledPackages)) {
  const licences = fs.readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  const notice = licences.map((name) => fs.readFileSync(path.join(folder, name), "utf8")).join("\n");
  fs.appendFileSync("dist/THIRD-PARTY-NOTICES.txt", `\n==== npm package ${path.basename(folder)}\n\n${notice}`);
}

await createVSIX({
  target,
  packagePath: `reqlens-${target}.vsix`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
