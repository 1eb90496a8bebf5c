//! The narrators and judges that a plan can name.

use std::sync::Arc;

use whyso_core::{Catalogue, Error, Judge, Narrator, Result};
use whyso_narrators::{PLANTED, RulesJudge, RulesNarrator, planted};

use crate::{api::Choice, plan::Plan};

const RULES: &str = "rules";

pub(crate) fn built_in_narrators() -> Vec<Choice> {
    let rules = (
        RULES,
        "Searches attribute values and ranges for the sentence that best fits the causes. Needs no language model.",
    );
    [rules].iter().chain(PLANTED).map(|&(name, description)| Choice::new(name, description)).collect()
}

pub(crate) fn built_in_judges() -> Vec<Choice> {
    vec![Choice::new(
        RULES,
        "Reads the attributes and years that a sentence names, and abstains on what it can't read.",
    )]
}

pub(crate) fn narrator_names(_: &Plan) -> Vec<String> {
    built_in_narrators().into_iter().map(|choice| choice.name).collect()
}

pub(crate) fn judge_names(_: &Plan) -> Vec<String> {
    built_in_judges().into_iter().map(|choice| choice.name).collect()
}

pub(crate) struct Cast {
    catalogue: Arc<Catalogue>,
}

impl Cast {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self { catalogue }
    }

    pub fn narrator(&self, name: &str) -> Result<Arc<dyn Narrator>> {
        match name {
            RULES => Ok(Arc::new(RulesNarrator::new(self.catalogue.clone()))),
            _ => planted(name, self.catalogue.clone())
                .map(Arc::from)
                .ok_or_else(|| Error::internal(format!("no narrator {name}"))),
        }
    }

    pub fn judge(&self, name: &str) -> Result<Arc<dyn Judge>> {
        match name {
            RULES => Ok(Arc::new(RulesJudge::new(self.catalogue.clone()))),
            _ => Err(Error::internal(format!("no judge {name}"))),
        }
    }
}
