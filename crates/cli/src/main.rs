//! The `whyso` command. Its commands, flags and exit statuses are part of the public interface.

mod commands;
mod terminal;
mod watch;

use std::process::ExitCode;

use clap::Parser;
use whyso_core::{Error, ErrorCode};

const FAILED: u8 = 1;
const WRONG_INPUT: u8 = 2;
const NOT_MET: u8 = 3;
const PAUSED: u8 = 4;
const INCONCLUSIVE: u8 = 5;

fn main() -> ExitCode {
    whyso_engine::start_process();
    let commands::Arguments { command, verbose, allow_code } = Parser::parse();
    allow_code.as_deref().into_iter().for_each(whyso_models::allow_code);
    whyso_engine::start_log(verbose);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    match runtime.map_err(Error::internal).and_then(|runtime| runtime.block_on(commands::run(command))) {
        Ok(status) => status,
        Err(error) => {
            let status = exit_status(error.code);
            terminal::tell(&format!(
                "{}: {}\n{}",
                if status == PAUSED { "paused" } else { "error" },
                error.message,
                error.hint_in_terminal()
            ));
            status.into()
        }
    }
}

fn exit_status(code: ErrorCode) -> u8 {
    use ErrorCode::*;
    match code {
        Usage | MissingFile | BadFile | BadPlan | BadModel | NoRuntime | NeedsConsent | Unsupported | BadProject
        | NotFound => WRONG_INPUT,
        Busy | Storage | Network | Internal => FAILED,
        Paused | Cancelled => PAUSED,
    }
}
