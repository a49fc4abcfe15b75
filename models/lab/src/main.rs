use std::process::ExitCode;

use clap::Parser;

/// Trains the reqlens model, and runs the pipelines of the four papers.
#[derive(Parser)]
#[command(version)]
enum Command {
    #[cfg(feature = "papers")]
    #[command(flatten)]
    Papers(reqlens_lab::papers::cli::Command),
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        #[cfg(feature = "papers")]
        Command::Papers(command) => command.run(),
    }
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
