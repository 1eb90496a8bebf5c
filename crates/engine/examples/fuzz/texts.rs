//! Files that people write by hand.

use whyso_concepts::{Diagram, World, WorldFile};
use whyso_core::{Field, Result, Seed, Table};
use whyso_project::Plan;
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

pub const WORLDS: Target = Target {
    name: "worlds",
    seeds: || {
        texts(&[
            SMALL_WORLD,
            include_str!("../../../../assets/worlds/disease.toml"),
            "dag {\nbb=\"0,0,1,1\"\na [exposure,pos=\"-1,2\"]\nc [outcome]\na -> b\nc <- { a b }\n}",
            "/* causes */ strict digraph G { node [shape=box]; subgraph s { a; \"b\" } -> c [dir=forward] // why\n}",
        ])
    },
    words: "\n~ = ~[~]~{~}~,~;~\"~\\~ -> ~ <- ~ <-> ~--~subgraph ~dir=back~outcome~/*~#~a~b~c~\"a=yes\"~0.0~-1.0~[]~\
            \n[[concept]]\n~values~shares~cuts~noise~weights~phrases",
    mutate: Mutator::text,
    parser: || Box::new(|path, _| told(read_text(path).and_then(|text| world(&text)), |words| words)),
};

/// A graph is fitted to a few rows. Any world that is accepted must be fit to draw people from.
fn world(text: &str) -> Result<String> {
    let file = if Diagram::is_one(text) {
        let fields = ["a", "b", "c"].map(|name| Field { name: name.into(), ..Field::default() }).into();
        let rows = (0..24).map(|row| [2, 3, 4].map(|levels| f64::from(row % levels)).into()).collect();
        Diagram::parse(text)?.fit(&Table { fields, rows }, None)?
    } else {
        WorldFile::parse(text)?
    };
    let world = World::new(file)?;
    Ok("concept".repeat(world.values(&world.draw(&mut Seed::new(0).random()), None).len()))
}

const SMALL_WORLD: &str = r#"outcome = "c"
[[concept]]
name = "a"
values = ["no", "yes"]
shares = [0.4, 0.6]
phrases = { no = ["It is not."], yes = ["It is."] }
[[concept]]
name = "c"
values = ["low", "middling", "high"]
cuts = [0.5, 1.5]
noise = 0.3
weights = { "a=yes" = 1.2 }
"#;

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
