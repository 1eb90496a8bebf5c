//! Preference pairs for a narrator, by the reward of Cahlik, Mohammadi, Alves, Kordik and Zangerle
//! (2026), and the settings that a random search tries (Bergstra and Bengio 2012).

use rand::Rng;
use serde::Serialize;
use whyso_core::{Item, Judge, Message, Outcome, Result, Role, Seed};

const RATES: (f64, f64) = (5e-7, 1e-4);
const BETAS: (f64, f64) = (0.005, 0.2);

/// 1.5 · fit on the set − fit on the others + 1.5 · quality. A judge that was never taught
/// readability passes `false` for `with_quality`, and that term is left out.
pub fn reward(
    judge: &dyn Judge,
    text: &str,
    [causes, others]: [&[Item]; 2],
    with_quality: bool,
) -> Result<Outcome<f64>> {
    let fit = |items: &[Item]| -> Result<Outcome<f64>> {
        let fits = judge.fit(text, items)?;
        let scored: Vec<f64> = fits.iter().filter_map(|fit| fit.score.value().copied()).collect();
        let reason = fits.iter().find_map(|fit| fit.score.reason()).filter(|_| scored.is_empty());
        Ok(reason.map_or(Outcome::Scored(scored.iter().sum::<f64>() / scored.len().max(1) as f64), Outcome::unscored))
    };
    let quality = if with_quality { judge.quality(text)?.score.map(|six| six.mean()) } else { Outcome::Scored(0.0) };
    let (on_set, on_others) = (fit(causes)?, fit(others)?);
    Ok(on_set.and_then(|set| on_others.and_then(|others| quality.map(|quality| 1.5 * set - others + 1.5 * quality))))
}

/// A row in TRL's conversational format.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Preference {
    pub prompt: Vec<Message>,
    pub chosen: [Message; 1],
    pub rejected: [Message; 1],
}

impl Preference {
    /// The best and the worst of the replies to one prompt. `None` if they tie.
    pub fn among(prompt: Vec<Message>, rewarded: &[(String, f64)]) -> Option<Self> {
        let order = |a: &&(String, f64), b: &&(String, f64)| a.1.total_cmp(&b.1);
        let (best, worst) = (rewarded.iter().max_by(order)?, rewarded.iter().min_by(order)?);
        let reply = |text: &str| [Message { role: Role::Assistant, content: text.into() }];
        (best.1 - worst.1 > 1e-9).then(|| Self { prompt, chosen: reply(&best.0), rejected: reply(&worst.0) })
    }
}

/// Users, parted so that none who taught the narrator helps to pick it or to report on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UserSplit {
    pub training: Vec<String>,
    pub validation: Vec<String>,
    pub test: Vec<String>,
}

impl UserSplit {
    /// Half, a fifth and the rest.
    pub fn new(mut users: Vec<String>, seed: Seed) -> Self {
        users.sort_by_cached_key(|user| seed.child(user).number());
        users.dedup();
        let (half, fifth) = (users.len() / 2, users.len() / 5);
        let test = users.split_off(half + fifth);
        Self { validation: users.split_off(half), training: users, test }
    }
}

/// A rate and a β, each log-uniform over the paper's range.
pub fn draw_trial(seed: Seed) -> (f64, f64) {
    let mut random = seed.random();
    let mut draw = |(least, most): (f64, f64)| random.random_range(least.ln()..most.ln()).exp();
    (draw(RATES), draw(BETAS))
}
