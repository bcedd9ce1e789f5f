//! `shishi match`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> super::CommandResult {
    Err("this command is not built yet".into())
}
