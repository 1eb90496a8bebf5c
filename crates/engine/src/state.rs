//! What the engine holds from one request to the next.

use whyso_audit::Session;

use crate::jobs::Jobs;

#[derive(Default)]
pub(crate) struct State {
    pub jobs: Jobs,
    pub session: Session,
}
