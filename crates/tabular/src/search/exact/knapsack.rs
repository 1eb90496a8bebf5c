//! The least cost at which one alternative of each feature brings enough gain, if two may be mixed: the linear
//! relaxation of the multiple-choice knapsack, solved through its one multiplier.

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Point {
    pub cost: f64,
    pub gain: f64,
}

/// For each feature a place and the end of it that is taken, with their sums.
#[derive(Clone)]
pub(super) struct Choice {
    pub places: Vec<usize>,
    pub points: Vec<Point>,
    pub cost: f64,
    pub gain: f64,
}

pub(super) struct Knapsack<'a> {
    /// Where each feature's alternatives begin, and the last one's end.
    pub starts: &'a [usize],
    /// Each alternative's near and far end. Nothing that it stands for is better than a mixture of the two.
    pub ends: &'a [[Point; 2]],
}

pub(super) struct Mixture {
    pub cost: f64,
    /// The gain that a unit of cost buys at the margin. Infinite if the cheapest choice brings enough.
    pub rate: f64,
    /// The two that are mixed, which differ in one feature at most. The second brings enough.
    pub choices: [Choice; 2],
}

impl Point {
    /// Its gain less its cost at this rate, in units of cost. At the rate 0 it is the gain.
    pub fn worth(self, rate: f64) -> f64 {
        if rate > 0.0 { self.gain / rate - self.cost } else { self.gain }
    }
}

impl Knapsack<'_> {
    pub fn better_end(&self, at: usize, rate: f64) -> Point {
        let [near, far] = self.ends[at];
        if far.gain > near.gain && (far.cost - near.cost <= 0.0 || far.gain - near.gain > rate * (far.cost - near.cost))
        {
            far
        } else {
            near
        }
    }

    /// The most worth at this rate.
    pub fn best(&self, rate: f64) -> Choice {
        let best = |own: &[usize]| {
            let better = |best: (f64, usize), at: usize| {
                let worth = self.better_end(at, rate).worth(rate);
                if worth > best.0 { (worth, at) } else { best }
            };
            (own[0]..own[1]).fold((f64::NEG_INFINITY, own[0]), better).1
        };
        let places: Vec<usize> = self.starts.windows(2).map(best).collect();
        let points: Vec<Point> = places.iter().map(|&at| self.better_end(at, rate)).collect();
        let (cost, gain) = points.iter().fold((0.0, 0.0), |sums, point| (sums.0 + point.cost, sums.1 + point.gain));
        Choice { places, points, cost, gain }
    }

    /// None if no choice brings enough.
    pub fn least(&self, needed: f64) -> Option<Mixture> {
        let (mut short, mut enough) = (self.best(f64::INFINITY), self.best(0.0));
        if enough.gain < needed {
            return None;
        }
        while short.gain < needed && short.cost < enough.cost {
            let rate = (enough.gain - short.gain) / (enough.cost - short.cost);
            let next = self.best(rate);
            let [cost, chord] = [&next, &short].map(|choice| choice.cost + (needed - choice.gain) / rate);
            if cost >= chord * (1.0 - 1e-12) || next.gain <= short.gain || next.gain >= enough.gain {
                return Some(Mixture { cost, rate, choices: neighbours(short, enough, needed) });
            }
            let replaced = if next.gain >= needed { &mut enough } else { &mut short };
            *replaced = next;
        }
        let (cost, enough) = (short.cost, if short.gain >= needed { short } else { enough });
        Some(Mixture { cost, rate: f64::INFINITY, choices: [enough.clone(), enough] })
    }
}

/// The last choice that is short and the first that is not, on the way from one to the other, feature by feature.
fn neighbours(mut short: Choice, enough: Choice, needed: f64) -> [Choice; 2] {
    for (feature, (&place, &point)) in enough.places.iter().zip(&enough.points).enumerate() {
        let own = short.points[feature];
        let before = (short.gain + point.gain - own.gain >= needed).then(|| short.clone());
        (short.cost, short.gain) = (short.cost + point.cost - own.cost, short.gain + point.gain - own.gain);
        (short.places[feature], short.points[feature]) = (place, point);
        if let Some(before) = before {
            return [before, short];
        }
    }
    [short, enough]
}
