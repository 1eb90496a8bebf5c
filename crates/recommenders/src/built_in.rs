//! The recommenders that need no model file: their settings, their size, and fitting them.

use std::{path::Path, sync::Arc};

use whyso_core::{Cache, Error, Histories, Progress, Recommender, Result, Seed};
use whyso_learn::Symmetric;

use crate::{ease, item_knn, likes::Likes, memory, vae};

#[derive(Clone, Debug, PartialEq)]
pub enum BuiltIn {
    Ease { lambda: f64 },
    ItemKnn { neighbours: usize },
    Vae { hidden: usize, latent: usize, epochs: usize },
}

impl BuiltIn {
    /// The model that a plan calls `name`, with its default settings.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "ease" => Some(Self::Ease { lambda: 500.0 }),
            "item-knn" => Some(Self::ItemKnn { neighbours: 100 }),
            "vae" => Some(Self::Vae { hidden: 512, latent: 128, epochs: 60 }),
            _ => None,
        }
    }

    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::Ease { .. } => "EASE",
            Self::ItemKnn { .. } => "item-kNN",
            Self::Vae { .. } => "the VAE",
        }
    }

    /// Refuses a model that would not fit in memory, before any work is done on it.
    pub fn check_size(&self, users: usize, items: usize) -> Result<()> {
        const OTHERS: &str = "or use model = \"item-knn\", \"vae\" or an ONNX model of your own";
        let (needed, others) = match *self {
            Self::Ease { .. } => (ease::bytes(users, items), OTHERS),
            Self::ItemKnn { neighbours } => (item_knn::bytes(items, neighbours), "or lower `neighbours`"),
            Self::Vae { hidden, latent, .. } => {
                (vae::bytes(items, hidden, latent), "narrow the VAE's layers, or use an ONNX model of your own")
            }
        };
        // Asking also starts the threads, whose stacks count against a cap.
        let threads = rayon::current_num_threads().min(items / Symmetric::STRIP) + 1;
        let allowed = memory::allowance(Path::new("/"), threads);
        if needed <= allowed {
            return Ok(());
        }
        let (label, needed, allowed) = (self.label(), memory::in_words(needed), memory::in_words(allowed));
        Err(Error::unsupported(
            format!("Fitting {label} to {items} items would take {needed} of memory, and the limit here is {allowed}."),
            format!("Raise min_item_users under [recommender] to leave out rare items, {others}."),
        ))
    }

    /// The same histories and seed give the same model, whatever the number of threads.
    pub fn fit(
        &self,
        histories: &Histories,
        items: usize,
        cache: &dyn Cache,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Arc<dyn Recommender>> {
        let likes = Likes::new(histories.all().iter().map(|history| history.items()), items);
        let stage = format!("Fitting {}", self.label());
        self.fit_likes(&likes, cache, seed, &|done, total| progress.step(&stage, done, total))
    }

    pub(crate) fn fit_likes(&self, likes: &Likes, cache: &dyn Cache, seed: Seed, step: &Step) -> Result<Fitted> {
        self.check_settings()?;
        if likes.by_user.is_empty() {
            let message = format!("No interaction is left to fit {} to.", self.label());
            let hint = "Lower min_rating or min_item_users under [recommender].";
            return Err(Error::bad_plan(message, hint));
        }
        self.check_size(likes.by_user.len(), likes.by_item.len())?;
        Ok(match *self {
            Self::Ease { lambda } => Arc::new(ease::fit(likes, lambda, cache, step)?),
            Self::ItemKnn { neighbours } => Arc::new(item_knn::fit(likes, neighbours, step)?),
            Self::Vae { hidden, latent, epochs } => {
                Arc::new(vae::fit(likes, vae::Settings { hidden, latent, epochs }, cache, seed.child("vae"), step)?)
            }
        })
    }

    fn check_settings(&self) -> Result<()> {
        let (name, default) = match *self {
            Self::Ease { lambda } if !(lambda.is_finite() && lambda > 0.0) => ("lambda", 500),
            Self::ItemKnn { neighbours: 0 } => ("neighbours", 100),
            Self::Vae { hidden: 0, .. } => ("hidden", 512),
            Self::Vae { latent: 0, .. } => ("latent", 128),
            Self::Vae { epochs: 0, .. } => ("epochs", 60),
            _ => return Ok(()),
        };
        let message = format!("The setting {name} of {} must be a number above 0.", self.label());
        Err(Error::bad_plan(message, format!("Leave it out to get the default, {default}.")))
    }
}

/// Told how many steps of how many are done. It fails when the user has asked to stop.
pub(crate) type Step<'a> = dyn Fn(u64, u64) -> Result<()> + Sync + 'a;

type Fitted = Arc<dyn Recommender>;
