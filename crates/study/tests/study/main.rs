//! Designs and analyses, on planted items and simulated raters.

mod analysis;
mod design;

use rand::Rng;
use whyso_core::{Outcome, Random, Seed};
use whyso_study::{
    Definition, Design, Example, Form, Item, LabelRows, LabelTable, Pool, Purpose, Question, Rating, Screen, Settings,
    Side,
};

const BETTER: Question = Question(&Definition {
    name: "better",
    form: |_| Form::Pair { comparative: "better".into(), graded: false },
    corrects: [&[], &[]],
    table: None,
    ..YES_OR_NO
});
const HARDER: Question = Question(&Definition {
    name: "harder",
    role: None,
    form: |_| Form::Pair { comparative: "harder".into(), graded: true },
    ..YES_OR_NO
});
const FIT: Question = Question(&YES_OR_NO);
const YES_OR_NO: Definition = Definition {
    name: "fit",
    check: "planted",
    wording: "Does this sentence fit this item?",
    text_label: "Sentence",
    role: Some("narrator"),
    form: |_| Form::YesNo,
    example: Example { context: &[], texts: &["One sentence", "Another"], class: 0, why: "It is made so." },
    corrects: [&["correctness"], &[]],
    table: Some(LabelTable { name: "labels", fields: "sentence item label", rows: LabelRows::Majority }),
};

const SYSTEMS: [&str; 3] = ["system-good", "system-fair", "system-poor"];

/// Each text ends in its system's place among [`SYSTEMS`], which is all that a simulated rater reads.
fn pool(question: Question, sources: usize) -> Pool {
    let side = |source: usize, at: usize| Side::new(SYSTEMS[at], format!("text {source} of rank {at}"));
    let mut items = Vec::new();
    for source in 0..sources {
        let sides: Vec<Vec<usize>> =
            if question == BETTER { vec![vec![0, 1], vec![0, 2], vec![1, 2]] } else { vec![vec![0], vec![1], vec![2]] };
        for sides in sides {
            let mut item = Item::new(
                question,
                &source.to_string(),
                Vec::new(),
                sides.iter().map(|&at| side(source, at)).collect(),
            );
            item.verdicts.insert("lenient".into(), f64::from(source % 10 < 7));
            items.push(item);
        }
    }
    Pool { items, alternatives: Vec::new() }
}

fn design(question: Question, settings: Settings, seed: u64) -> Design {
    Design::draw(
        Settings { questions: vec![question], ..settings },
        vec![(question, pool(question, 400))],
        Seed::new(seed),
    )
}

fn number_in(screen: &Screen, text: usize, word: usize) -> usize {
    screen.texts[text].text.split(' ').nth(word).unwrap().parse().unwrap()
}

/// Has every slot rated by someone who sees only the screen, and names the place of an option.
fn rate(design: &Design, seed: u64, choose: impl Fn(&Screen, &mut Random) -> usize) -> Vec<Rating> {
    let (mut random, mut ratings) = (Seed::new(seed).random(), Vec::new());
    for (rater, slot) in design.slots.iter().enumerate() {
        for &turn in slot.iter().filter(|turn| turn.purpose == Purpose::Rating) {
            let answer = design.answer(turn, choose(&design.screen(turn), &mut random)).unwrap();
            let (rater, flipped) = (rater.to_string(), Some(turn.flipped));
            ratings.push(Rating {
                rater,
                item: turn.item,
                flipped,
                answer: Outcome::Scored(answer.into()),
                imported: false,
            });
        }
    }
    ratings
}

/// By Bradley-Terry, with scores 1, 0 and −1.
fn by_strength(screen: &Screen, random: &mut Random) -> usize {
    let lead = number_in(screen, 1, 4) as f64 - number_in(screen, 0, 4) as f64;
    if random.random_bool(1.0 / (1.0 + (-lead).exp())) { 0 } else { 2 }
}
