fn main() -> std::process::ExitCode {
    shishi::main()
}
