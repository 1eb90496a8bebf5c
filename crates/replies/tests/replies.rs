use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use whyso_replies::{choice, conclusion, opens_with_choice};

fn digit(text: &str) -> Option<u8> {
    text.trim_end_matches("/3").parse().ok().filter(|&grade| grade <= 3)
}

fn letter(text: &str) -> Option<char> {
    text.trim_start_matches("Person ").parse().ok().filter(|letter| "AB".contains(*letter))
}

#[test]
fn a_grade_is_found_before_or_after_its_reasons() {
    for reply in [
        "2",
        "2.",
        "[2]",
        "**Grade: 2/3**",
        "## Final grade\n2",
        "Score:\n2",
        "2 (mostly)",
        "2 - the genre matches",
        "2\nIt is from 1994.",
        "2\n1. The genre matches.\n3. The decade is near.",
        "Grade: 2. The genre matches.",
        "I would give it a 2.",
        "Overall: a close fit.\nGrade: 2",
        "3\n2\n1\n0\nGrade: 2",
        "1. The genre matches.\n2. The decade does not.\nGrade: 2",
        "1) Genre: yes\n2) Decade: near\n3) Mood: no\n\n2",
        "1. The film is a romance of about that time, so my grade is 2.",
        "1.\nThe genre matches.\nRating = 2",
        "Genre score: 3\nDecade score: 0\nScore: 2",
        "Genre\nScore: 3\nDecade\nScore: 0\nOverall score: 2",
        "```json\n{\"reasons\": \"1. Genre. Score: 3\", \"grade\": 2}\n```",
        "Here it is: {\"fit\": 2}",
        "{year=1994} is near.\r\n\r\nGrade: 2\r\n",
    ] {
        assert_eq!(choice(reply, digit), Some(2), "{reply}");
    }
    for reply in ["1", "1.", "1 (slightly)", "1\nOnly the genre matches.", "Grade: 1. Only the genre matches."] {
        assert_eq!(choice(reply, digit), Some(1), "{reply}");
    }
}

#[test]
fn a_number_among_the_reasons_is_no_grade() {
    for reply in [
        "1. Genre: yes. 2. Decade: yes. It fits fully.",
        "1. The genre matches, and so does the decade.",
        "1) The genre matches",
        "(1) The genre matches",
        "**1.** The genre matches",
        "1: genre matches",
        "1 - genre matches",
        "1.\nThe genre matches.",
        "Grade:\n1. The genre matches.\n2. So does the decade.",
        "Answer: 1. The genre matches. 2. So does the decade.",
        "3 - fully\n2 - mostly\nThis one does not fit.",
        "0: not at all, 1: slightly, 2: mostly, 3: fully",
        "0\n1\n2\n3",
        "2 genres match",
        "2, or perhaps 3",
        "2 (out of 10)",
        "2\nOn second thought I would make that 3",
        "Genre\nScore: 3\nDecade\nScore: 0",
        "Genre score: 3",
        "The highest grade is 3.",
        "It is not a 3.",
        "Is it a 3?",
        "Grade: 7",
        "{\"reason\": \"1. It fits\", \"confidence\": 1}",
        "2.5",
        "1,5",
        ".3",
        "-1",
        "1-2",
        "1 - 2",
        "",
    ] {
        assert_eq!(choice(reply, digit), None, "{reply}");
    }
}

#[test]
fn a_letter_that_heads_the_reasons_is_no_conclusion() {
    for reply in ["B", "A: easy.\nB: hard.\nAnswer: B", "Answer: A\nNo, wait.\nAnswer: Person B", "A is easy. So B."] {
        assert_eq!(conclusion(reply, letter), Some('B'), "{reply}");
    }
    for reply in ["B (a clerk) has little to do.", "B\nhas little to do", "B: easy, unlike the other", "Answer: A or B"]
    {
        assert_eq!(conclusion(reply, letter), None, "{reply}");
    }
}

#[test]
fn a_first_token_counts_only_if_it_is_the_answer() {
    assert_eq!(["A", "**B**, since it is", "The"].map(|reply| opens_with_choice(reply, letter)), [true; 3]);
    let misleading = ["A fine meal", "A. Cheap\nB. Dear", "The answer is B"];
    assert_eq!(misleading.map(|reply| opens_with_choice(reply, letter)), [false; 3]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_list_of_reasons_never_changes_the_grade(
        reasons in vec(select(&["The genre matches.", "Decade: no", "It has 2 genres", "It is from 1994"][..]), 1..4),
        marker in select(&["#. ", "#) ", "(#) ", "**#.** ", "#: ", "# - ", "#.\n", "Step #: ", "- "][..]),
        gap in select(&["\n", "\n\n", "\r\n", " "][..]),
        form in select(&["#", "Grade: #", "**Score:** #/3", "So my grade is #.", "{\"grade\": #}"][..]),
        grade in 0..4_u8,
    ) {
        let entries: Vec<_> = (1..).zip(reasons).map(|(at, reason): (u8, _)| marker.replace('#', &at.to_string()) + reason).collect();
        let (list, answer) = (entries.join(gap), form.replace('#', &grade.to_string()));
        prop_assert_eq!(choice(&list, digit), None);
        for reply in [format!("{list}\n{answer}"), format!("{answer}\n{list}")] {
            prop_assert!(choice(&reply, digit).is_none_or(|read| read == grade), "{}", reply);
        }
        prop_assert_eq!(choice(&format!("{list}\nFinal grade: {grade}"), digit), Some(grade));
    }

    #[test]
    fn any_text_can_be_read(reply in "([-–.,:=(){}\" \n123Aé日]|grade|so ){0,12}") {
        prop_assert!(choice(&reply, digit).is_none_or(|grade| reply.contains(&grade.to_string())));
    }
}
