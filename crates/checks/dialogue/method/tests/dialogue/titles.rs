use proptest::{prelude::*, test_runner::RngSeed};
use whyso_core::{Dialogue, Role, Utterance};
use whyso_dialogue::Titles;

fn titles() -> Titles {
    let (mut dialogue, known) =
        (Dialogue::default(), ["It (2017)", "Alien (1979)", "Toy Story (1995)", "Toy Story 2 (1999)"]);
    dialogue.push(Role::User, Utterance { titles: known.map(Into::into).into(), ..Utterance::default() });
    Titles::named_in([dialogue].iter())
}

#[test]
fn titles_are_found_by_name_by_marks_and_by_year() {
    let cases: [(&str, &[&str]); 12] = [
        ("See Toy Story Forever (2031).", &["Toy Story Forever (2031)"]),
        ("It is good. Aliens are not.", &[]),
        ("It (2017) or Toy Story 2, or Alien.", &["It (2017)", "Toy Story 2", "Alien"]),
        ("Try Alien (1979)!", &["Alien (1979)"]),
        ("I liked The Shape of Water (2017).", &["The Shape of Water (2017)"]),
        ("Watch \"It.\" Or **La La Land** (2016)", &["It", "La La Land (2016)"]),
        ("**1. Genre** Do you prefer **Action** or **Comedy**? Say \"Yes\"", &[]),
        ("**1. Heat (1995)** and **2. Alien**", &["Heat (1995)", "Alien"]),
        ("*Heat* (1995), \"Rocky 2\"", &["Heat (1995)", "Rocky 2"]),
        ("You said \"I want something that is fun\" *smiles*", &[]),
        ("**Plot:** a thief (1995)", &[]),
        ("Déjà “Amélie Poulain”", &["Amélie Poulain"]),
    ];
    cases.into_iter().for_each(|(text, expected)| assert_eq!(titles().find(text), expected, "{text}"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_known_title_is_found_after_any_text(text in "(It|Toy|[É“”\"*(). \n]|\\(19|99\\)|\\PC){0,20}") {
        let found = titles().find(&format!("{text}\nand Toy Story"));
        prop_assert!(found.ends_with(&["Toy Story".into()]));
    }
}
