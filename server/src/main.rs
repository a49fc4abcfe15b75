fn main() -> std::process::ExitCode {
    reqlens::cli::run()
}
