//! `whyso data`.

use std::io::{self, IsTerminal};

use whyso_audit::DataSet;
use whyso_core::{Error, Result};
use whyso_engine::{Engine, Request};

use crate::{
    commands::arguments::Data,
    terminal::{show, tell},
};

pub async fn data(engine: &Engine, command: Data) -> Result<()> {
    let sets: Vec<DataSet> = engine.ask(Request::DataSets {}).await?;
    match command {
        Data::List => {
            sets.iter().for_each(|set| show(&format!("{:<17}{:>5.1} MB  {}", set.name, set.megabytes, set.description)))
        }
        Data::Get { name, output, accept_terms } => {
            // For an unknown name, the engine's own answer says which there are.
            if let Some(set) = sets.iter().find(|set| set.name == name && !set.simulated) {
                tell(&format!(
                    "{}, {:.1} MB, from {}\n{}\n\nTerms: {}\nIn full: {}\n",
                    set.title, set.megabytes, set.url, set.credit, set.terms, set.terms_url
                ));
                if !accept_terms && !user_accepts() {
                    let hint = "Read them above, then run this again with --accept-terms.";
                    return Err(Error::usage("Nothing was fetched, since the terms were not accepted.", hint));
                }
            }
            super::run_job(engine, Request::GetDataSet { name, folder: output }).await?;
        }
    }
    Ok(())
}

fn user_accepts() -> bool {
    io::stdin().is_terminal() && {
        tell("Do you accept these terms? [y/N]");
        let answer = io::stdin().lines().next().and_then(io::Result::ok).unwrap_or_default();
        matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
    }
}
