//! The questions that the checks bring to studies.

use whyso_core::Seed;
use whyso_study::{Alternative, Design, Item, Pool, Purpose, Question, Settings, Side};

#[test]
fn no_screen_names_a_system_and_every_check_and_lesson_can_be_answered() {
    let alternatives = ["Ask", "Offer"].map(|name| Alternative { name: name.into(), description: "Does so.".into() });
    whyso_engine::Engine::new();
    for &question in Question::all() {
        let sides = if (question.form)(Vec::new()).is_pair() { 2 } else { 1 };
        let item = |source: usize| {
            let sides = (0..sides).map(|side| Side::new(format!("system-{side}"), format!("text {source}"))).collect();
            let mut item = Item::new(question, &source.to_string(), Vec::new(), sides);
            item.verdicts.insert("lenient".into(), 1.0);
            item
        };
        let pool = Pool { items: (0..12).map(item).collect(), alternatives: alternatives.to_vec() };
        let design = Design::draw(Settings::default(), vec![(question, pool)], Seed::new(1));
        for &turn in design.slots.iter().flatten() {
            let screen = design.screen(turn);
            let sent = serde_json::to_string(&screen).unwrap();
            assert!(!sent.contains("system-") && !sent.contains("lenient"), "{sent}");
            assert_eq!(design.answer(turn, screen.options.len() - 1), Some("cannot_tell"));
            assert_eq!(design.answer(turn, screen.options.len()), None);
            assert_eq!(screen.lesson.is_some(), turn.purpose == Purpose::Practice);
            if let Purpose::Attention(place) = turn.purpose {
                assert!(screen.texts[0].text.contains(&screen.options[place].label));
            }
        }
    }
}
