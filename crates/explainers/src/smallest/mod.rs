//! `smallest`, our own search for the fewest items whose removal takes the target out of the top k.

use whyso_core::Result;

use crate::{Removal, accent, probe::Probe};

pub(crate) fn search(probe: &Probe<'_>) -> Result<Removal> {
    Ok(Removal { ranking: None, ..probe.remove_in_order(accent::rank(probe)?)? }.at_least(1))
}
