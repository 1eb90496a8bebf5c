//! `score MODEL ROWS`: the least CPU seconds in which a booster scores a file of little-endian doubles, row by row.

use std::{env, error::Error, fs, hint::black_box, sync::Arc};

use cpu_time::ProcessTime;
use whyso_trees::{Booster, Scorer};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, model, rows] = &env::args().collect::<Vec<_>>()[..] else { return Err("Usage: score MODEL ROWS".into()) };
    let ensemble = Booster::read(&fs::read(model)?).map_err(|refusal| refusal.what)?.ensemble;
    let values: Vec<f64> = fs::read(rows)?.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
    let rows: Vec<Vec<f64>> = values.chunks(ensemble.inputs.len()).map(<[f64]>::to_vec).collect();
    let scorer = Scorer::new(Arc::new(ensemble));
    let timed = |_| {
        let started = ProcessTime::now();
        black_box(scorer.scores(&rows));
        started.elapsed().as_secs_f64()
    };
    println!("{}", (0..3).map(timed).fold(f64::INFINITY, f64::min));
    Ok(())
}
