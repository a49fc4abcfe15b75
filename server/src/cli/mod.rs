//! The command line.

mod baseline;
mod check;
mod classify;
mod diff;
mod explain;
mod findings;
mod job;
mod learn;
mod listing;
mod progress;
mod report;
mod review;
mod sheet;
mod tag;

use std::io::{ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use reqlens_runtime::Model;

use crate::settings::choose_model;

/// Finds and classifies the requirements in Markdown and ReqIF files.
#[derive(Parser)]
#[command(name = "reqlens")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// A model that `learn` wrote [default: the one in the settings, or else the shipped one]
    #[arg(long, global = true, value_name = "FILE")]
    model: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    Classify(classify::Classify),
    Check(check::Check),
    Explain(explain::Explain),
    Tag(tag::Tag),
    Report(report::Report),
    Learn(learn::Learn),
    /// Runs the language server on standard input and output
    Server {
        /// Accepted because editors pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
        /// End when this process does
        #[arg(long = "clientProcessId", value_name = "ID")]
        client_process: Option<u32>,
    },
    /// Prints a shell's completion script
    Completions {
        shell: clap_complete::Shell,
    },
    /// Prints the JSON schema of reqlens.toml
    Schema,
}

/// The exit codes. The worst one of a run counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    #[default]
    Clean = 0,
    Findings = 1,
    Failed = 2,
}

pub fn run() -> ExitCode {
    let matches = command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let code = dispatch(arguments).unwrap_or_else(|error| {
        say(&format!("error: {error:#}"));
        Outcome::Failed as u8
    });
    ExitCode::from(code)
}

fn command() -> clap::Command {
    Arguments::command().version(&*version().leak())
}

fn version() -> String {
    format!("{} (model {})", env!("CARGO_PKG_VERSION"), Model::embedded_name())
}

fn dispatch(Arguments { command, threads, model }: Arguments) -> Result<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get));
    // A command's own thread works too; the server's must stay free for messages.
    if matches!(command, Command::Server { .. }) { pool } else { pool.use_current_thread() }
        .build_global()?;
    match command {
        // It starts from the shipped model, and the settings may name the very file that it is to write.
        Command::Learn(_) => {
            ensure!(
                model.is_none(),
                "`learn` takes no --model; name that file as a PATH to keep its examples"
            );
            choose_model(None)?;
        }
        _ if model.is_some() => choose_model(model)?,
        _ => {}
    }
    let outcome = match command {
        Command::Classify(classify) => classify.run(),
        Command::Check(check) => check.run(),
        Command::Explain(explain) => explain.run(),
        Command::Tag(tag) => tag.run(),
        Command::Report(report) => report.run(),
        Command::Learn(learn) => learn.run(),
        Command::Server { client_process, .. } => {
            client_process.into_iter().for_each(crate::lsp::exit_after);
            return crate::lsp::serve();
        }
        Command::Completions { shell } => print_completions(shell).map(|()| Outcome::Clean),
        Command::Schema => {
            print(|out| writeln!(out, "{:#}", crate::settings::schema())).map(|()| Outcome::Clean)
        }
    };
    Ok(outcome? as u8)
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    // The library panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "reqlens", &mut script);
    print(|out| out.write_all(&script))
}

/// Writes to standard output. A reader that has left, such as `head`, is no failure.
fn print(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    let mut out = std::io::BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("cannot write the output"))
        }
        _ => Ok(()),
    }
}

/// Writes to standard error. If that fails there is nobody left to tell.
fn say(message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    let _ = writeln!(std::io::stderr(), "{}", lines.join("\n"));
}

/// A document's text must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// One array, with an element on each line.
fn write_json_array(
    out: &mut dyn Write,
    elements: impl Iterator<Item = impl serde::Serialize>,
) -> std::io::Result<()> {
    let mut line = Vec::new();
    out.write_all(b"[")?;
    for (index, element) in elements.enumerate() {
        line.clear();
        serde_json::to_writer(&mut line, &element)?;
        out.write_all(if index == 0 { b"" } else { b",\n " })?;
        out.write_all(&line)?;
    }
    out.write_all(b"]\n")
}
