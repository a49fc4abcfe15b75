//! Each way to install, from the last commit and in an empty folder. They are release builds and take minutes.

use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{REPOSITORY, documented, run, succeed};
use crate::common::{Output, Project, SPEC};

/// The builds share it, so that the dependencies compile once.
const BUILD_FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/install");

/// A user's machine, with a copy of the repository in place of a hosted one.
struct Machine {
    home: Project,
    _builds_alone: MutexGuard<'static, ()>,
}

impl Machine {
    fn new() -> Self {
        static BUILDS: Mutex<()> = Mutex::new(());
        let _builds_alone = BUILDS.lock().unwrap_or_else(PoisonError::into_inner);
        let machine = Self { home: Project::with(&[("work/spec.md", SPEC)]), _builds_alone };
        succeed(&mut machine.command("git", &["clone", "--quiet", REPOSITORY, "../source"]));
        machine
    }

    fn url(&self) -> String {
        self.home.uri("source")
    }

    fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(self.home.path("work"));
        command.env("CARGO_TARGET_DIR", BUILD_FOLDER).env("PRE_COMMIT_HOME", self.home.path("hooks"));
        command
    }

    fn start_a_project(&self) {
        succeed(&mut self.command("git", &["init", "--quiet"]));
        succeed(&mut self.command("git", &["config", "user.name", "test"]));
        succeed(&mut self.command("git", &["config", "user.email", "test@example.invalid"]));
    }

    fn commit(&self, file: &str) -> Output {
        succeed(&mut self.command("git", &["add", file]));
        run(&mut self.command("git", &["commit", "--quiet", "--message", file]))
    }

    /// With nothing on `PATH`, so that it needs neither Rust nor Python.
    fn assert_installed(&self, program: &str) {
        let reqlens = |argument| succeed(self.command(self.home.path(program), &[argument]).env_clear());
        assert!(reqlens("--version").contains(concat!(env!("CARGO_PKG_VERSION"), " (model ")));
        assert!(reqlens("classify").contains("NFR · security"));
        for built in std::fs::read_dir(format!("{BUILD_FOLDER}/release/deps")).unwrap() {
            let name = built.unwrap().file_name().into_string().unwrap();
            let training = ["reqlens_lab", "reqlens_encoder", "safetensors", "hf_hub", "smartcore"];
            assert!(!training.iter().any(|training| name.contains(training)), "{name} was built");
        }
    }
}

#[test]
#[ignore = "needs crates.io"]
fn cargo_installs_from_a_git_url() {
    let machine = Machine::new();
    let install = ["install", "--locked", "--git", &machine.url(), "reqlens", "--root", "../cargo"];
    succeed(&mut machine.command("cargo", &install));
    machine.assert_installed("cargo/bin/reqlens");
}

#[test]
#[ignore = "needs maturin"]
fn pip_installs_the_wheel_with_its_licences() {
    let machine = Machine::new();
    let build = ["build", "--release", "--out", "../wheels"];
    succeed(machine.command("maturin", &build).current_dir(machine.home.path("source")));
    succeed(&mut machine.command("python3", &["-m", "venv", "../python"]));
    let pip = |arguments| succeed(&mut machine.command(machine.home.path("python/bin/pip"), arguments));
    pip(&["install", "--no-index", "--find-links", "../wheels", "reqlens"]);
    machine.assert_installed("python/bin/reqlens");
    let files = pip(&["show", "--files", "reqlens"]);
    assert!(files.contains("LICENSE-APACHE") && files.contains("THIRD-PARTY-NOTICES.txt"), "{files}");
}

#[test]
#[ignore = "needs pre-commit and PyPI"]
fn pre_commit_tries_both_hooks() {
    let machine = Machine::new();
    machine.start_a_project();
    machine.home.write("work/spec.md", SPEC.replace("*FR-2", "*FR-1"));
    machine.home.write("work/Dock.ReqIF", include_str!("../fixtures/dock.reqif"));
    succeed(&mut machine.command("git", &["add", "."]));
    let Output { code, stdout, stderr } =
        run(&mut machine.command("pre-commit", &["try-repo", &machine.url()]));
    assert!(code == 1 && stdout.contains("duplicate-id"), "{stdout}{stderr}");
    assert!(machine.home.read("work/spec.md").contains("AES-256. [NFR?: security"));
    assert!(machine.home.read("work/Dock.ReqIF").contains("reqlens.Kind"));
}

#[test]
#[ignore = "needs pre-commit and PyPI"]
fn the_documented_hooks_are_silent_without_a_specification_and_settle_on_one() {
    let machine = Machine::new();
    machine.start_a_project();
    let revision = succeed(&mut machine.command("git", &["-C", "../source", "rev-parse", "HEAD"]));
    let hooks = documented("docs/install.md", "reqlens-check");
    let hooks = hooks.replace("REPOSITORY_URL", &machine.url()).replace("TAG_OR_COMMIT", revision.trim());
    machine.home.write("work/.pre-commit-config.yaml", hooks);
    succeed(&mut machine.command("pre-commit", &["install", "--install-hooks"]));

    let verdicts = |file| {
        let said = machine.commit(file).stderr;
        let verdict = |line: &str| line.rsplit(['.', ')']).next().unwrap().to_owned();
        said.lines().map(verdict).collect::<Vec<_>>()
    };
    assert_eq!(verdicts(".pre-commit-config.yaml"), ["Skipped", "Skipped"]);
    machine.home.write("work/README.md", "# Dock\n\nYou should read the specification first.\n");
    assert_eq!(verdicts("README.md"), ["Passed", "Passed"]);
    let said = succeed(&mut machine.command("pre-commit", &["run", "--verbose", "--files", "README.md"]));
    assert!(!said.contains("README"), "{said}");

    machine.home.write("work/spec.md", SPEC.split("- **NFR-3").next().unwrap());
    assert!(machine.commit("spec.md").stderr.contains("files were modified by this hook"));
    assert_eq!(verdicts("spec.md"), ["Passed", "Passed"]);
}
