//! f_t alone, for the methods that fit a plane to it. In an item-to-item model that is a sum down
//! one column, and the rest of the catalogue need not be scored.

use ndarray::Array1;
use whyso_core::{Item, Result, Structure};

use crate::probe::Probe;

/// f_t of each history.
pub(crate) fn of(probe: &Probe<'_>, histories: &[Vec<Item>]) -> Result<Array1<f64>> {
    let target = probe.recommendation.target;
    let Structure::ItemToItem(weights) = probe.model.structure() else {
        return Ok(probe.outputs(histories)?.into_iter().map(f64::from).collect());
    };
    probe.count(histories.len());
    Ok(histories.iter().map(|history| history.iter().map(|&item| f64::from(weights.at(item, target))).sum()).collect())
}

/// f_t of the recommendation's history after each removal.
pub(crate) fn without(probe: &Probe<'_>, removals: &[Vec<Item>]) -> Result<Array1<f64>> {
    let recommendation = probe.recommendation;
    if let Structure::ItemToItem(_) = probe.model.structure() {
        return of(probe, &removals.iter().map(|removed| recommendation.without(removed)).collect::<Vec<_>>());
    }
    let mut outputs = Array1::zeros(removals.len());
    probe.scan(removals, |at, row| {
        probe.finish(row);
        outputs[at] = f64::from(row[recommendation.target as usize]);
    })?;
    Ok(outputs)
}
