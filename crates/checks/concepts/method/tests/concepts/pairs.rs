//! Which texts make pairs, and which pools leak.

use whyso_concepts::{Pairs, Sheet, Truth};
use whyso_core::{Result, Seed};

fn pairs(header: &str, rows: &[&str]) -> Result<Truth> {
    let cells = |line: &str| line.split(',').map(String::from).collect();
    let sheet =
        Sheet { names: cells(header), rows: rows.iter().map(|row| cells(row)).enumerate().collect(), split: None };
    Pairs::new(&[sheet], [None; 3], None, Seed::new(0)).map(Truth::Pairs)
}

fn changes(truth: &Truth, case: &str) -> Vec<String> {
    truth
        .trial(case, None, Seed::new(0))
        .unwrap()
        .edits
        .iter()
        .map(|(change, _)| truth.graph().label(*change))
        .collect()
}

#[test]
fn texts_pair_where_one_known_concept_differs_and_no_majority_is_not_unknown() {
    let rows = [
        "1,test,a,good,unknown",
        "1,test,b,bad,unknown",
        "1,test,c,bad,loud",
        "1,test,d,no majority,unknown",
        "2,pool,e,good,loud",
    ];
    let truth = pairs("Original ID,split,Text,food,noise", &rows).unwrap();
    assert_eq!(changes(&truth, "1-1"), ["food: good → bad"]);
    assert_eq!(changes(&truth, "1-2"), ["food: bad → good", "noise: unknown → loud"]);
    assert_eq!(changes(&truth, "1-4"), ["noise: unknown → loud"]);
}

#[test]
fn a_named_edit_may_change_other_concepts_too() {
    let rows =
        ["1,test,a,,young,junior", "1,test,b,age,old,senior", "1,test,c,rank,young,senior", "2,pool,e,,old,junior"];
    let truth = pairs("original_id,split,text,edited,age,rank", &rows).unwrap();
    assert_eq!(changes(&truth, "1-1"), ["age: young → old", "rank: junior → senior"]);
    assert_eq!(changes(&truth, "1-2"), ["age: old → young"]);
}

#[test]
fn a_pool_that_shares_anything_with_the_test_split_is_refused() {
    let with = |pooled: &str| {
        pairs(
            "original_id,persona,template,split,text,food",
            &["1,ann,t,test,Yum.,good", "1,ann,t,test,Ugh.,bad", pooled],
        )
    };
    assert!(with("2,bob,u,pool,Fine.,good").is_ok());
    for (pooled, named) in [
        ("1,bob,u,pool,Fine.,good", "original \"1\""),
        ("2,ann,u,pool,Fine.,good", "persona \"ann\""),
        ("2,bob,t,pool,Fine.,good", "template \"t\""),
        ("2,bob,u,pool,UGH,bad", "text \"ugh\""),
    ] {
        let message = with(pooled).err().unwrap().message;
        assert!(message.starts_with("The pool leaks") && message.contains(named), "{message}");
    }
}

#[test]
fn a_training_split_that_holds_test_texts_is_warned_of() {
    for (trained, warns) in [("3,train,Nice.,good", false), ("1,train,Nice.,good", true), ("3,train,YUM,good", true)] {
        let rows = ["1,test,Yum.,good", "1,test,Ugh.,bad", "2,pool,Fine.,good", trained];
        let Ok(Truth::Pairs(own)) = pairs("original_id,split,text,food", &rows) else { panic!("{trained} is refused") };
        assert_eq!(own.notes.iter().any(|note| note.contains("in the training split too")), warns, "{trained}");
    }
}
