//! How often the corrected interval holds the truth, and how wide it is beside people's alone.

#[path = "../tests/stats/simulation.rs"]
mod simulation;

use simulation::{SCENES, TRIALS};

fn main() {
    println!("| Judge | Cases | Rated | Corrected covers | Judge alone covers | Corrected width | People's width |");
    println!("|---|---|---|---|---|---|---|");
    for scene in SCENES {
        let seen = scene.run();
        let percent = |trials: usize| 100.0 * trials as f64 / TRIALS as f64;
        println!(
            "| {} | {} | {} | {:.1}% | {:.1}% | {:.3} | {:.3} |",
            scene.name,
            scene.cases,
            scene.rated,
            percent(seen.covered),
            percent(seen.judge_covered),
            seen.width,
            seen.people_width
        );
    }
}
