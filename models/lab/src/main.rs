use std::process::ExitCode;

use clap::Parser;

/// candle allocates for every operation, and glibc hands that memory back to the system each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Trains the reqlens model, and runs the pipelines of the four papers.
#[derive(Parser)]
#[command(version)]
enum Command {
    BuildModel(reqlens_lab::shipped::BuildModel),
    ScoreModel(reqlens_lab::shipped::ScoreModel),
    #[command(flatten)]
    Papers(reqlens_lab::papers::cli::Command),
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::BuildModel(command) => command.run(),
        Command::ScoreModel(command) => command.run(),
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
