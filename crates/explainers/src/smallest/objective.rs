//! What a descent tries to lower. The target leaves when its k-th least lead is negative, but that
//! one lead is a rough guide, so each restart takes another.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Objective {
    /// A soft maximum of the k least leads, whose softness is this share of the starting lead.
    Kth(f32),
    /// The sum of what is left of the k least leads.
    Remaining,
    /// The mean of the 2k least leads.
    Mean,
}

/// An objective, for one recommendation.
#[derive(Clone, Copy)]
pub(super) struct Loss {
    pub objective: Objective,
    pub top_k: usize,
    /// The size of a lead that matters.
    pub unit: f32,
}

impl Loss {
    /// `leads` are the target's least leads over rivals, in rising order: at least k, at most 2k.
    pub fn value(self, leads: &[f32]) -> f32 {
        let (nearest, kth) = (&leads[..self.top_k], leads[self.top_k - 1]);
        match self.objective {
            Objective::Kth(softness) => {
                let width = softness * self.unit;
                kth + width * nearest.iter().map(|lead| ((lead - kth) / width).exp()).sum::<f32>().ln()
            }
            Objective::Remaining => nearest.iter().map(|lead| lead.max(self.slack())).sum(),
            Objective::Mean => leads.iter().sum::<f32>() / leads.len() as f32,
        }
    }

    /// The slope of [`Self::value`] in each lead.
    pub fn slopes(self, leads: &[f32]) -> Vec<f32> {
        let (nearest, kth) = (&leads[..self.top_k], leads[self.top_k - 1]);
        match self.objective {
            Objective::Kth(softness) => {
                let shares: Vec<f32> =
                    nearest.iter().map(|lead| ((lead - kth) / (softness * self.unit)).exp()).collect();
                let total: f32 = shares.iter().sum();
                shares.iter().map(|share| share / total).collect()
            }
            Objective::Remaining => nearest.iter().map(|&lead| f32::from(lead > self.slack())).collect(),
            Objective::Mean => vec![1.0 / leads.len() as f32; leads.len()],
        }
    }

    /// A rival only just ahead is worth keeping ahead.
    fn slack(self) -> f32 {
        -0.1 * self.unit
    }
}
