//! What a piece of work will cost, before any of it is asked.

use std::{
    iter::Sum,
    ops::{Add, Mul},
};

use whyso_core::Prompt;

/// It assumes that no reply is cached, shared or asked for again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub calls: f64,
    pub prompt_tokens: f64,
    pub reply_tokens: f64,
}

impl Estimate {
    pub(super) fn of(prompt: &Prompt, usual_reply: u32) -> Self {
        let reply_tokens = usual_reply.min(prompt.max_tokens).into();
        Self { calls: 1.0, prompt_tokens: prompt.rough_tokens().into(), reply_tokens }
    }
}

impl Add for Estimate {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            calls: self.calls + other.calls,
            prompt_tokens: self.prompt_tokens + other.prompt_tokens,
            reply_tokens: self.reply_tokens + other.reply_tokens,
        }
    }
}

impl Mul<f64> for Estimate {
    type Output = Self;

    fn mul(self, times: f64) -> Self {
        let Self { calls, prompt_tokens, reply_tokens } = self;
        Self { calls: calls * times, prompt_tokens: prompt_tokens * times, reply_tokens: reply_tokens * times }
    }
}

impl Sum for Estimate {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
