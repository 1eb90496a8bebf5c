//! The rules judge against people's labels (Cahlik, Mohammadi, Alves, Kordik and Zangerle 2026).
//! A hash of the sentence splits them in two. Rules are written from the development half alone,
//! so these tests print totals and never a held-out row.

use whyso_core::{Fingerprint, Judge};
use whyso_narrators::RulesJudge;

use crate::catalogues::{films, sample_films};

fn is_held_out(sentence: &str) -> bool {
    Fingerprint::new("narrative-labels").with(sentence).bytes()[0] % 2 == 1
}

fn rows(name: &str) -> Option<Vec<Vec<String>>> {
    let text = std::fs::read_to_string(whyso_testing::shared(&format!("data/narrative-labels/{name}"))?).unwrap();
    let fields = |line: &str| {
        let mut fields = vec![String::new()];
        for (at, part) in line.split('"').enumerate() {
            let mut pieces = part.splitn(if at % 2 == 1 { 1 } else { usize::MAX }, ',');
            fields.last_mut().unwrap().push_str(pieces.next().unwrap());
            fields.extend(pieces.map(String::from));
        }
        fields
    };
    Some(text.lines().skip(1).map(fields).collect())
}

/// A verdict, or an abstention, beside a person's label.
type Pair = (Option<bool>, bool);

/// Abstentions count as wrong.
fn accuracy(pairs: &[Pair]) -> f64 {
    pairs.iter().filter(|(verdict, label)| *verdict == Some(*label)).count() as f64 / pairs.len() as f64
}

fn report(what: &str, pairs: &[Pair]) {
    let abstained = pairs.iter().filter(|(verdict, _)| verdict.is_none()).count();
    println!("{what}: accuracy {:.3} on {} rows, of which {abstained} abstained", accuracy(pairs), pairs.len());
}

#[test]
fn fit_agrees_with_people() {
    let Some(rows) = rows("match.csv") else { return };
    // An item reads {year=1994, genres="Comedy, Romance"}, or {}.
    let field =
        |item: &str, name: &str| item.split_once(name).map_or("", |(_, rest)| rest).trim_end_matches('}').to_owned();
    let year = |item: &str| field(item, "year=").get(..4).and_then(|year| year.parse().ok()).unwrap_or(0);
    let genres: Vec<String> = rows.iter().map(|row| field(&row[1], "genres=").replace(", ", "|")).collect();
    let items: Vec<(u32, &str)> = rows.iter().zip(&genres).map(|(row, genres)| (year(&row[1]), &**genres)).collect();
    let judge = RulesJudge::new(films(&items));

    let half = |held_out: bool| -> Vec<Pair> {
        let rows = (0..).zip(&rows).filter(|(_, row)| is_held_out(&row[0]) == held_out);
        rows.map(|(item, row)| {
            (judge.fit(&row[0], &[item]).unwrap()[0].score.value().map(|&fit| fit == 1.0), row[2] == "1")
        })
        .collect()
    };
    report("fit, development", &half(false));
    report("fit, held out", &half(true));
    assert!(accuracy(&half(true)) >= 0.9);
}

#[test]
fn quality_agrees_with_people_on_readability() {
    let Some(rows) = rows("readability.csv") else { return };
    let judge = RulesJudge::new(sample_films());
    let quality: Vec<_> = rows.iter().map(|row| judge.quality(&row[0]).unwrap().score.map(|six| six.mean())).collect();
    let half = |held_out: bool, threshold: f64| -> Vec<Pair> {
        let rows = rows.iter().zip(&quality).filter(|(row, _)| is_held_out(&row[0]) == held_out);
        rows.map(|(row, quality)| (quality.value().map(|&mean| mean > threshold), row[1] == "1")).collect()
    };
    // Means are eighteenths, so these are all the thresholds there are.
    let thresholds = (0..18).map(|step| (f64::from(step) + 0.5) / 18.0);
    let threshold =
        thresholds.max_by(|&a, &b| accuracy(&half(false, a)).total_cmp(&accuracy(&half(false, b)))).unwrap();
    report(&format!("readability above {threshold:.3}, development"), &half(false, threshold));
    report("readability, held out", &half(true, threshold));
    assert!(accuracy(&half(true, threshold)) >= 0.8);
}
