//! A real Neovim with the repository as a plugin, and nothing but the documented lines as its settings.

use std::path::Path;
use std::process::Command;

use super::{REPOSITORY, documented, succeed};
use crate::common::{Project, SPEC, path_with_reqlens};

/// Runs Lua steps, which may use `neovim_user.lua`, and gives what they print.
fn neovim(project: &Project, steps: &str) -> String {
    let repository = Path::new(REPOSITORY);
    let home = Project::with(&[
        (".config/nvim/init.lua", &documented("docs/editors.md", "vim.lsp.enable(")),
        ("steps.lua", &format!("local user = dofile(vim.env.USER_LUA)\n{steps}")),
    ]);
    let plugins = home.path(".config/nvim/pack/plugins/start");
    std::fs::create_dir_all(&plugins).unwrap();
    std::os::unix::fs::symlink(repository, plugins.join("reqlens")).unwrap();
    let mut nvim = Command::new("nvim");
    nvim.arg("-u").arg(home.path(".config/nvim/init.lua")).arg("-l").arg(home.path("steps.lua"));
    nvim.env_clear().env("HOME", home.root()).env("PATH", path_with_reqlens()).env("LANG", "C.UTF-8");
    nvim.env("USER_LUA", repository.join("tests/clients/neovim_user.lua"));
    succeed(nvim.current_dir(project.root()))
}

#[test]
#[ignore = "needs nvim 0.11 or later"]
fn shows_hints_and_diagnostics_and_applies_a_tag() {
    // Neovim counts in bytes and the file has CRLF, so a tag after the accents shows any slip.
    let spec = SPEC.replace("All card data", "All café 💳 card data").replace("*FR-2", "*FR-1");
    let project = Project::with(&[("spec.md", &spec.replace('\n', "\r\n"))]);
    neovim(
        &project,
        "vim.cmd.edit('spec.md')
         user.sees('to reserve a bike. FR · ')
         user.sees('with AES-256. NFR · security')

         user.waits_until('a duplicate id', function()
           return vim.iter(vim.diagnostic.get(0, { lnum = 5 })):any(function(diagnostic)
             return diagnostic.code == 'duplicate-id' and diagnostic.severity == vim.diagnostic.severity.ERROR
           end)
         end)
         user.sees('E - **FR-1** The kiosk')

         vim.fn.search('encrypted')
         user.applies('Tag as NFR · security')
         user.waits_until('the tag in place of its hint', function()
           return user.can_see('AES-256. [NFR: security') and not user.can_see('NFR · security')
         end)

         vim.fn.search('within 2 seconds')
         vim.lsp.buf.hover()
         user.waits_until('a hover', function() return vim.b.lsp_floating_preview ~= nil end)
         local hover = vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, '$')
         assert(hover[1]:find('performance'), hover[1])",
    );
    let saved = project.read("spec.md");
    let (before, after) = saved.split_once(" [NFR: security").unwrap();
    assert!(before.ends_with("AES-256."), "{saved}");
    assert_eq!(before.to_owned() + after.split_once(']').unwrap().1, spec.replace('\n', "\r\n"));
}

#[test]
#[ignore = "needs nvim 0.11 or later"]
fn reqif_is_detected_and_keeps_the_highlighting_of_xml() {
    let reqif = include_str!("../fixtures/dock.reqif");
    let project = Project::with(&[("Dock.ReqIF", reqif), ("dock.reqif.xml", reqif)]);
    let seen = neovim(
        &project,
        "for _, name in ipairs({ 'Dock.ReqIF', 'dock.reqif.xml' }) do
           vim.cmd.edit(name)
           vim.fn.search('99.9')
           user.sees('NFR · availability')
           io.write(vim.b.current_syntax, ' ')
         end
         user.applies('Tag as NFR · availability')",
    );
    assert_eq!(seen, "xml xml ");
    let tag = &project.json(&["classify", "dock.reqif.xml"])[0]["tag"];
    assert!(tag["confirmed"] == true && tag["categories"][0] == "availability", "{tag}");
}

#[test]
#[ignore = "needs nvim 0.11 or later"]
fn the_settings_are_checked_and_other_toml_is_left_alone() {
    neovim(
        &Project::with(&[("reqlens.toml", "tag-style = 'hidden'"), ("Cargo.toml", "[package]")]),
        "vim.cmd.edit('Cargo.toml')
         vim.cmd.edit('reqlens.toml')
         user.sees('E tag-style')
         assert(#vim.lsp.get_clients({ bufnr = vim.fn.bufnr('Cargo.toml') }) == 0)",
    );
}

#[test]
#[ignore = "needs nvim 0.11 or later"]
fn checkhealth_names_the_running_server() {
    let report = neovim(
        &Project::with(&[("spec.md", SPEC), ("reqlens.toml", "")]),
        "vim.cmd.edit('spec.md')
         user.sees('NFR · security')
         io.write(user.health_report())",
    );
    assert!(report.contains(concat!("OK reqlens ", env!("CARGO_PKG_VERSION"), " (model ")), "{report}");
    assert!(report.contains("OK Running for /") && !report.contains("WARNING"), "{report}");
}

#[test]
#[ignore = "needs nvim 0.11 or later"]
fn checkhealth_says_what_to_do_without_the_program() {
    let report = neovim(&Project::with(&[]), "vim.env.PATH = '' io.write(user.health_report())");
    assert!(report.contains("ERROR `reqlens` is not an executable on PATH"), "{report}");
    assert!(report.contains("Install reqlens"), "{report}");
}
