//! The colours of a chart, by role.
//!
//! Plotters writes only RGB, so each role is drawn in a near-black code of its own, which `themed`
//! then swaps for a CSS variable. The variables stand in presentation attributes, because a strict
//! content policy forbids `style`.

use plotters::style::RGBColor;

/// Each role's variable, after `--chart-`, and its colour on a light page that does not set it.
const ROLES: [(&str, &str); 14] = [
    ("ink", "#1f2026"),
    ("muted", "#666976"),
    ("grid", "#e4e5ea"),
    ("surface", "#ffffff"),
    ("accent", "#5b5bd6"),
    ("warn", "#b45309"),
    ("1", "#5b5bd6"),
    ("2", "#0d8a80"),
    ("3", "#c2640c"),
    ("4", "#c2418a"),
    ("5", "#2b7fc9"),
    ("6", "#5f8a1b"),
    ("7", "#8f4fc4"),
    ("8", "#6f7280"),
];

/// One of the roles.
#[derive(Clone, Copy)]
pub struct Paint(u8);

impl Paint {
    pub const INK: Self = Self(0);
    pub const MUTED: Self = Self(1);
    pub const GRID: Self = Self(2);
    pub const SURFACE: Self = Self(3);
    pub const ACCENT: Self = Self(4);
    pub const WARN: Self = Self(5);
    /// How many series have a colour of their own.
    pub const SERIES: usize = 8;

    pub fn series(index: usize) -> Self {
        Self(6 + (index % Self::SERIES) as u8)
    }

    pub fn code(self) -> RGBColor {
        RGBColor(0, 0, self.0)
    }
}

/// Swaps codes for variables. No label can pass for a code, since quotes in text are escaped.
pub fn themed(svg: String) -> String {
    ROLES.iter().enumerate().fold(svg, |svg, (code, (name, light))| {
        svg.replace(&format!("=\"#0000{code:02X}\""), &format!("=\"var(--chart-{name}, {light})\""))
    })
}

/// Swaps variables for their colours on a light page.
pub fn on_paper(svg: &str) -> String {
    ROLES.iter().fold(svg.into(), |svg, (name, light)| {
        svg.replace(&format!("=\"var(--chart-{name}, {light})\""), &format!("=\"{light}\""))
    })
}
