mod cli;

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    if let Some(code) = sokojudge::process::serve_if_helper() {
        return code;
    }
    cli::main()
}
