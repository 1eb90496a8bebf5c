//! `lender FOLDER PEOPLE NAME=up NAME=down …`: a line of JSON for each of the first people whom the folder's
//! `model.txt` gives less than 0.8, with the CPU seconds of their least change and its advice.

use std::{env, error::Error, fs, path::Path, sync::Arc};

use cpu_time::ProcessTime;
use serde_json::json;
use whyso_core::{Answers, Classifier, Profile};
use whyso_tables::{Apart, ReadOptions, read_people};
use whyso_tabular::*;
use whyso_trees::{Booster, Scorer};

struct Model(Scorer, [String; 2]);

impl Classifier for Model {
    fn labels(&self) -> &[String] {
        &self.1
    }

    fn columns(&self) -> Vec<usize> {
        self.0.ensemble().inputs.iter().map(|input| input.column).collect()
    }

    fn answers(&self, rows: &[Profile]) -> whyso_core::Result<Answers> {
        Ok(Answers { scores: self.0.scores(rows), decided: None })
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, people, free @ ..] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("Too few arguments".into());
    };
    let (folder, apart) = (Path::new(folder), Apart { id: Some("id"), others: &[] });
    let (table, ..) = read_people(&folder.join("applicants.csv"), &ReadOptions::default(), &[], apart)?;
    let Booster { mut ensemble, features, .. } =
        Booster::read(&fs::read(folder.join("model.txt"))?).map_err(|why| why.what)?;
    for (input, feature) in ensemble.inputs.iter_mut().zip(features) {
        input.column = column_named(&table, "model", &feature.name.unwrap_or_default())?;
    }
    let (mut rules, ensemble) = (Rules::default(), Arc::new(ensemble));
    for (name, way) in free.iter().filter_map(|feature| feature.split_once('=')) {
        let values = sorted(&table, column_named(&table, "features", name)?);
        let constraints = json!({"direction": way, "min": values.first(), "max": values.last()});
        rules.features.insert(name.into(), serde_json::from_value(constraints)?);
    }
    let model = Arc::new(Model(Scorer::new(ensemble.clone()), ["0".into(), "1".into()]));
    let space = &Space::new(&table, &model.columns(), &rules)?;
    let decision = &Decision::new(model, "1", Some(0.8))?.seeing(Some(ensemble));
    let rulings = decision.rule(&table.rows)?;
    let precedents = Precedents::borderline(&table, &rulings);
    for row in (0..rulings.len()).filter(|&row| !rulings[row].accepted).take(people.parse()?) {
        let (person, started) = (&table.rows[row], ProcessTime::now());
        let price = &|target: &[f64]| space.distance(person, target);
        let problem = Problem { space, decision, person, price, is_sum: true, budget: 200_000 };
        let (cost, optimal) = match problem.run(Search::Cheapest, &precedents)? {
            Answer::Found { target, optimal } => {
                problem.advise(&target, 1, Search::Cheapest, &precedents)?;
                (Some(price(&target)), optimal)
            }
            answer => (None, answer == Answer::NoneExists),
        };
        println!("{}", json!({"row": row, "cost": cost, "optimal": optimal, "cpu": started.elapsed().as_secs_f64()}));
    }
    Ok(())
}
