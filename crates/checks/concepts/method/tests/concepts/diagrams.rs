//! Graphs in DAGitty and DOT, and the equations that are fitted for them.

use std::{collections::BTreeSet, fs};

use proptest::prelude::*;
use whyso_concepts::{BUILT_IN_WORLDS, Diagram, World};
use whyso_core::{Field, Seed, Table};
use whyso_testing::shared;

use crate::support::world;

fn arrows(names: &[String], parents: &[Vec<usize>]) -> BTreeSet<String> {
    let of = |at: usize| parents[at].iter().map(move |&parent| format!("{}>{}", names[parent], names[at]));
    (0..names.len()).flat_map(of).collect()
}

fn read(text: &str) -> String {
    assert!(Diagram::is_one(text), "{text}");
    let listed = |diagram: Diagram| Vec::from_iter(arrows(&diagram.names, &diagram.parents)).join(" ");
    Diagram::parse(text).map_or_else(|error| error.message, listed)
}

#[test]
fn both_languages_give_the_published_graphs() {
    let Some(folder) = shared("data/causal-graphs") else { return };
    for (name, text) in BUILT_IN_WORLDS {
        assert!(!Diagram::is_one(text));
        let (names, parents): (Vec<_>, Vec<_>) =
            world(name).graph().nodes.iter().cloned().map(|node| (node.name, node.parents)).unzip();
        for form in ["dagitty", "dot"] {
            let text = fs::read_to_string(folder.join(format!("{name}.{form}"))).unwrap();
            assert_eq!(read(&text), Vec::from_iter(arrows(&names, &parents)).join(" "));
        }
    }
}

#[test]
fn what_editors_write_is_read_and_what_has_no_direction_is_named() {
    for (text, expected) in [
        (
            "dag {\nbb=\"0,0,1,1\"\n\"my age\" [exposure,pos=\"-1.2,0.3\"]\ny [outcome]\n\"my age\" -> m -> y\nz <- m [pos=\"1,2\"]\n}",
            "m>y m>z my age>m",
        ),
        (
            "// mine\nstrict digraph G { rankdir=LR; node [shape=box]; /* x -> y */ a->{b, c}; subgraph s { c -> d } }",
            "a>b a>c c>d",
        ),
        ("digraph { a -> b [dir=back] }", "b>a"),
        ("dag { a -> b b <-> c }", "The edge b <-> c has no one direction."),
        ("graph { a -- b }", "The edge a -- b has no one direction."),
        ("digraph { a -> b [dir=none] }", "The edge a -> b has no one direction."),
        ("dag { x -> a -> b -> c -> a }", "The graph has a cycle: a → b → c → a."),
        ("dag { a -> b", "The graph can't be read: a { is never closed."),
    ] {
        assert_eq!(read(text), expected);
    }
}

#[test]
fn dot_is_read_as_graphviz_draws_it() {
    const UNDIRECTED: &str = "The edge a -> b has no one direction.";
    for (text, expected) in [
        ("digraph { subgraph s { edge [dir=none, style=dashed]; a -> b } b -> c }", UNDIRECTED),
        ("digraph { Edge [dir=\"both\"] { { a -> b } } }", UNDIRECTED),
        ("digraph { a -> b [arrowhead=none] }", UNDIRECTED),
        ("digraph { subgraph s { edge [dir=none] } c -> d; subgraph s { a -> b } }", UNDIRECTED),
        ("digraph { a -> b; edge [dir=back]; c -> d; e -> f [dir=forward] }", "a>b d>c e>f"),
        ("digraph { { edge [dir=back] a -> b } c -> d }", "b>a c>d"),
        ("digraph { a -> b [dir=none] [dir=both; arrowhead=none] }", "b>a"),
        ("graph { edge [dir=forward]; a -- b; c -- d [dir=back] }", "a>b d>c"),
        ("strict digraph { a -> b; a -> b [dir=back] }", "b>a"),
        ("digraph { a -> b [style=invis]; { edge [style=\"invisible\"] b -> a } a -> c }", "a>c"),
        ("digraph { a, b -> c:port:nw -> d, e [weight=-1, label=\"dir=none]\"] }", "a>c b>c c>d c>e"),
        ("/* {a} */ digraph { \"node\" -> \"e\" + \"dge\" [label=<<b>x</b>>, tooltip=\"\\\\\"] }", "node>edge"),
        ("digraph { n1 [label=Age]; n1 -> n2 [dir=none] }", "The edge n1 (Age) -> n2 has no one direction."),
        ("digraph { a -> b } digraph { b -> c }", "The graph can't be read: it has edges after its last }."),
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

#[test]
fn a_node_finds_its_column_by_its_label_and_else_by_its_name() {
    let fields = ["years_in_school", "pay", "x1", "hired"].map(|name| Field { name: name.into(), ..Field::default() });
    let rows = (0..64_u32).map(|row| (0..4).map(|bit| f64::from(row >> bit & 1)).collect()).collect();
    let table = Table { fields: fields.into(), rows };
    let fitted = |nodes: &str, outcome: &str| {
        let diagram = Diagram::parse(&format!("digraph {{ {nodes}; x1 -> x2 -> hired }}")).unwrap();
        let world = diagram.fit(&table, Some(outcome)).map_err(|error| error.message)?;
        let names: Vec<String> = world.concept.into_iter().map(|concept| concept.name).collect();
        Ok::<_, String>(format!("{}: {}", names.join(" "), world.outcome))
    };
    let labels = r#"x1 [label=<<b>Years</b> in<br/>school>]; x2 [label="Pay\n(USD)"]; hired [label="Got the job"]"#;
    for outcome in ["x2", "Pay"] {
        assert_eq!(fitted(labels, outcome).unwrap(), "years_in_school pay hired: pay");
    }
    assert_eq!(fitted(r#"node [label="\N"]; x2 [xlabel=pay]"#, "hired").unwrap(), "pay x1 hired: hired");
    assert!(fitted("x1 [label=pay]; x2 [label=Pay]", "hired").unwrap_err().contains("both stand for the column"));
    assert!(fitted("x2 [label=Wage]", "hired").unwrap_err().contains("no column \"x2 (Wage)\""));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(2), ..ProptestConfig::default() })]

    #[test]
    fn no_text_panics(text in r#"(dag|digraph|edge|subgraph|[{}\[\]"\\=;,:+<>é/*# \n-]|->|<-|a|b|outcome){0,30}"#) {
        if let Err(error) = Diagram::parse(&text) {
            prop_assert!(!error.hint.is_empty());
        }
    }
}

/// The table's categories come in the alphabet's order, as a file's do, so their true order has to be found.
#[test]
fn equations_fitted_to_a_worlds_people_give_that_worlds_sensitivities() {
    let (world, random) = (world("cv"), &mut Seed::new(6).random());
    let nodes = &world.graph().nodes;
    let sorted = |values: &[String]| BTreeSet::from_iter(values.iter().cloned()).into_iter().collect();
    let fields: Vec<Field> = nodes
        .iter()
        .map(|node| Field { name: node.name.to_uppercase(), levels: sorted(&node.values), ..Field::default() })
        .collect();
    let row = |_| {
        let values = world.values(&world.draw(random), None);
        (0..nodes.len()).map(|at| fields[at].parse(&nodes[at].values[values[at]]).unwrap()).collect()
    };
    let table = Table { rows: (0..8000).map(row).collect(), fields };
    let (names, parents) = nodes.iter().cloned().map(|node| (node.name, node.parents)).unzip();
    let fitted = World::new(
        Diagram { names, labels: vec![Vec::new(); nodes.len()], parents, outcome: None }.fit(&table, None).unwrap(),
    )
    .unwrap();
    let [expected, own] = [&world, &fitted].map(|world| world.true_sensitivity(40_000, random));
    for ((concept, expected), (_, own)) in expected.into_iter().zip(own) {
        assert!((expected - own).abs() < 0.07, "{}: {own} for {expected}", nodes[concept].name);
    }
}

#[test]
fn endless_subgraphs_are_refused() {
    let error = Diagram::parse(&format!("digraph {{ {} }}", "subgraph s { ".repeat(50_000))).unwrap_err();
    assert!(error.message.contains("nested too deeply"), "{error}");
}
