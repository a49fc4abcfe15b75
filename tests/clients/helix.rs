//! A real Helix with the documented settings, in a terminal that tmux provides.

use std::process::Command;
use std::time::{Duration, Instant};

use super::{documented, run, succeed};
use crate::common::{Project, SPEC, path_with_reqlens};

/// Only ends a test that hangs.
const PATIENCE: Duration = Duration::from_secs(120);

struct Terminal {
    home: Project,
}

impl Terminal {
    fn tmux(&self) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.env("HOME", self.home.root()).env_remove("XDG_CONFIG_HOME").env("PATH", path_with_reqlens());
        tmux.arg("-u").arg("-S").arg(self.home.path("tmux"));
        tmux
    }

    fn press(&self, keys: &[&str]) {
        succeed(self.tmux().arg("send-keys").args(keys));
    }

    fn wait_for(&self, text: &str) {
        let start = Instant::now();
        loop {
            let screen = succeed(self.tmux().args(["capture-pane", "-p"]));
            if screen.contains(text) {
                return;
            }
            assert!(start.elapsed() < PATIENCE, "no `{text}` on this screen:\n{screen}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        run(self.tmux().arg("kill-server"));
    }
}

#[test]
#[ignore = "needs hx and tmux"]
fn shows_hints_and_applies_a_tag() {
    let project = Project::with(&[("spec.md", SPEC), ("dock.reqif", include_str!("../fixtures/dock.reqif"))]);
    let terminal = Terminal {
        home: Project::with(&[
            (".config/helix/languages.toml", &documented("docs/editors.md", "[language-server.reqlens]")),
            (".config/helix/config.toml", &documented("docs/editors.md", "display-inlay-hints")),
        ]),
    };
    let session = ["new-session", "-d", "-x", "160", "-y", "40", "hx", "spec.md:10:20"];
    succeed(terminal.tmux().current_dir(project.root()).args(session));
    terminal.wait_for("AES-256. NFR · security");

    terminal.press(&["Space", "a"]);
    terminal.wait_for("Tag as NFR · security");
    terminal.press(&["Enter"]);
    terminal.wait_for("AES-256. [NFR: security");
    terminal.press(&[":write", "Enter"]);
    terminal.wait_for("written");
    assert!(project.read("spec.md").contains("AES-256. [NFR: security"));

    terminal.press(&[":open dock.reqif", "Enter"]);
    terminal.wait_for("NFR · availability");
}
