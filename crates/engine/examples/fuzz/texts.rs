//! Files that people write by hand.

use whyso_engine::Plan;
use whyso_tables::read_text;

use crate::{
    Target,
    mutate::{Mutator, texts},
    told,
};

pub const PLANS: Target = Target {
    name: "plans",
    seeds: || texts(&[include_str!("../../../../assets/sample/plan.toml"), WITH_SERVERS, RECOURSE]),
    words: "\n~ = ~[~]~{~}~,~.~\"~'~\\~#~“~true~[]~\"\"~format~seed~users~model~url~read~columns~narrators~judge~rules~none~\
            \n[stability]\n~\n[recourse]\n~\n[concepts]\n~\n[dialogue]\n~\n[llm.a]\n~http://~@~1979-05-27",
    mutate: Mutator::text,
    parser: || {
        Box::new(|path, _| told(read_text(path).and_then(|text| Plan::from_text(&text, "plan")), |_| "a plan".into()))
    },
};

const WITH_SERVERS: &str = r#"format = 1
seed = 7
[recommender]
interactions = "ratings.csv"
min_rating = 4
model = "vae.onnx"
item_ids = "item_ids.txt"
users = ["1", "2"]
read.interactions = { separator = ";", columns = { user = 1 } }
[llm.local]
url = "http://127.0.0.1:11434/v1"
model = "small"
temperature = 0.5
[narrator.shop]
explanations = "log.csv"
[limits]
calls = 100
[faithfulness]
methods = ["smallest", "accent"]
narrators = ["rules", "local", "shop"]
judge = "local"
[stability]
narrators = ["rules"]
"#;

const RECOURSE: &str = r#"[recourse]
table = "applicants.csv"
model = "credit.onnx"
wanted = 1
people = 50
threshold = 0.5
costs = ["l1", "tree"]
comparisons = "pairs.csv"
[recourse.features]
education = { direction = "up" }
hours = { min = 1, max = 80, step = 1 }
"#;
