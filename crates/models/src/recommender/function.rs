//! A recommender that is a Python function.

use std::{path::Path, sync::Arc};

use whyso_core::{Error, Result};
use whyso_python::{Form, PythonRecommender, interpreter};

use super::Opened;
use crate::consent::require_consent;

pub(super) fn is_code(path: &Path) -> bool {
    Form::of(path).is_some()
}

pub(super) fn open(path: &Path, ids: Vec<String>) -> Result<Opened> {
    if Form::of(path) != Some(Form::Function) {
        let message = format!("Nothing says how {} would score a history.", path.display());
        return Err(Error::bad_model(message, "Load it in a .py file that defines `score`, as docs/python.md shows."));
    }
    let model = PythonRecommender::open(&require_consent(path)?, ids)?;
    let (ids, python) = (model.item_ids().to_vec(), interpreter());
    let description =
        format!("A function from histories to scores for {} items, run by {}.", ids.len(), python.display());
    Ok(Opened { model: Arc::new(model), ids, description, files: vec![path.into()] })
}
