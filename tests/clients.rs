//! Real editors, installers and pre-commit. `.ci/clients` installs them and runs these tests.
#![cfg(unix)]

mod common;

/// The module gives the tests a common prefix, so that `--skip clients::` leaves them all out.
mod clients {
    mod helix;
    mod install;
    mod neovim;

    use std::process::{Command, Stdio};

    use crate::common::Output;

    const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

    fn run(command: &mut Command) -> Output {
        let output = command.stdin(Stdio::null()).output();
        output.unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program())).into()
    }

    fn succeed(command: &mut Command) -> String {
        let Output { code, stdout, stderr } = run(command);
        assert_eq!(code, 0, "{:?}: {stdout}{stderr}", command.get_program());
        stdout
    }

    /// The code block of a page that holds `words`, so that what users copy is what is tested.
    fn documented(page: &str, words: &str) -> String {
        let text = std::fs::read_to_string(format!("{REPOSITORY}/{page}")).unwrap();
        let block = text.split("```").skip(1).step_by(2).find(|block| block.contains(words)).unwrap();
        block.split_once('\n').unwrap().1.to_owned()
    }
}
