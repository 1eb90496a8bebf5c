//! A small plan with all five checks, on simulated data.

use serde_json::json;
use whyso_core::Seed;

use crate::support::{Desk, FILM_PLAN};

pub const CHECKS: [&str; 5] = ["faithfulness", "stability", "recourse", "concepts", "dialogue"];

pub const RECOURSE: &str = "[recourse]\ntable = 'loans.csv'\noutcome = 'repaid'\nwanted = 'yes'\npeople = 40\n\
                            features.pay = { direction = 'up' }\nfeatures.debt = { direction = 'down' }\n";

const OTHERS: &str = "
[faithfulness]
methods = ['smallest', 'lime']
[stability]
repeats = 1
[concepts]
world = 'cv'
texts = 24
pool = 100
training = 200
methods = ['propagate', 'pool-mean']
[dialogue]
dialogues = 'chats.jsonl'
responders = ['planted-mix-50']
[groups]
by = ['history']
";

const SAYINGS: [(&str, [&str; 2]); 3] = [
    ("opinion_inquiry", ["What do you like?", "Which kind do you enjoy?"]),
    ("personal_opinion", ["I loved that one.", "I think it is great."]),
    ("encouragement", ["You should try it.", "Do give it a go."]),
];

/// With plan.toml and its files.
pub fn desk() -> Desk {
    let desk = Desk::with_films();
    let loan = |at: i32| {
        let (pay, debt) = (at * 7 % 31, at * 5 % 23);
        format!("{pay},{debt},{}\n", if pay - debt > 8 { "yes" } else { "no" })
    };
    desk.write("loans.csv", &format!("pay,debt,repaid\n{}", (0..300).map(loan).collect::<String>()));
    let chat = |id: u64| {
        let turn = |turn: u64| {
            let dice = Seed::new(id * 10 + turn).number() as usize;
            let (strategy, texts) = SAYINGS[dice % 3];
            [
                json!({ "role": "user", "content": "Go on." }),
                json!({ "role": "assistant", "content": texts[dice / 3 % 2], "strategy": strategy }),
            ]
        };
        format!("{}\n", json!({ "id": format!("chat-{id}"), "messages": (0..5).flat_map(turn).collect::<Vec<_>>() }))
    };
    desk.write("chats.jsonl", &(0..60).map(chat).collect::<String>());
    desk.write("plan.toml", &format!("{FILM_PLAN}users = 16\n{RECOURSE}{OTHERS}"));
    desk
}

/// The findings, the observations, and each check's main tables. None may be empty.
pub fn every_table(desk: &Desk, project: &str) -> Vec<String> {
    let tables = ["findings", "observations", "removals", "narratives", "retellings", "recourses", "edits", "replies"];
    let exported = tables.map(|table| desk.run(&["export", project, table]).ok().out);
    tables.iter().zip(&exported).for_each(|(table, rows)| assert!(!rows.is_empty(), "{table} is empty"));
    exported.into()
}
