//! Sharing a table's width among its columns.

/// The most that a column gets beyond its need, since the eye must follow a row across it.
const MOST_SPARE: f32 = 80.0;

/// How wide something is when broken wherever it may be, and when not broken at all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub least: f32,
    pub most: f32,
}

impl Extent {
    pub fn max(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.max(other.most) }
    }
}

/// Widths that fill `room`, as far as that leaves them near each other. Short columns are left unbroken, and long ones share the rest by the root of their
/// length, which keeps rows low.
pub fn column_widths(columns: &[Extent], room: f32) -> Vec<f32> {
    let at =
        |level: f32| columns.iter().map(move |one| (level * one.most.sqrt()).min(one.most).max(one.least).max(1.0));
    let (mut low, mut high) = (0.0, room);
    for _ in 0..24 {
        let level = (low + high) / 2.0;
        (low, high) = if at(level).sum::<f32>() > room { (low, level) } else { (level, high) };
    }
    let spare = ((room - at(low).sum::<f32>()) / columns.len() as f32).min(MOST_SPARE);
    at(low).map(|width| width + spare).collect()
}
