//! The front doors, as users and editors come through them.
#![allow(dead_code, reason = "each test program uses a part")]

pub mod lsp;
pub mod reqif;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const REQLENS: &str = env!("CARGO_BIN_EXE_reqlens");

/// Lines 5, 6 and 10 to 12 hold requirements. The one on line 12 is misfiled.
pub const SPEC: &str = "# Dock requirements

## Functional requirements

- **FR-1** A rider shall be able to reserve a bike.
- **FR-2** The kiosk shall print a receipt after each rental.

## Non-functional requirements

- **NFR-1** All card data shall be encrypted at rest with AES-256.
- **NFR-2** The system shall respond to 95% of requests within 2 seconds.
- **NFR-3** Users shall be able to add a station to their list of favourites.
";

/// Both have an FR-1, and their second requirements are in conflict.
pub const APP: &str = "## Functional requirements

- FR-1: A rider shall be able to reserve a bike from home.
- FR-7: The system shall end a reservation after 5 missed reminders.
";
pub const DOCK: &str = "## Functional requirements

- FR-1: The kiosk shall print a receipt after each rental.
- FR-2: The system shall end a reservation after 3 missed reminders.
";

/// A folder of a user's files.
pub struct Project(tempfile::TempDir);

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        tower_lsp_server::ls_types::Uri::from_file_path(self.path(name)).unwrap().as_str().to_owned()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(REQLENS);
        command.args(arguments).current_dir(self.root()).stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap().into()
    }

    /// What `check` finds by one rule.
    pub fn findings(&self, rule: &str, paths: &[&str]) -> Vec<Value> {
        self.json(&[&["check"], paths].concat())
            .into_iter()
            .filter(|finding| finding["rule"] == rule)
            .collect()
    }

    /// The array that a command prints with `--format json`.
    pub fn json(&self, arguments: &[&str]) -> Vec<Value> {
        let output = self.run(&[arguments, &["--format", "json"]].concat());
        serde_json::from_str(&output.stdout).unwrap_or_else(|error| panic!("{error}: {}", output.stderr))
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// One field of each row, by its JSON pointer.
pub fn column(rows: &[Value], pointer: &str) -> Value {
    rows.iter().map(|row| row.pointer(pointer).cloned().unwrap_or_default()).collect()
}

/// The public data and samples, which lie beside the repository.
pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

/// `PATH` as it is for a user who has installed reqlens.
pub fn path_with_reqlens() -> std::ffi::OsString {
    let others = std::env::var_os("PATH").unwrap();
    let folder = Path::new(REQLENS).parent().unwrap().to_owned();
    std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&others))).unwrap()
}
