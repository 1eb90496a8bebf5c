//! Seeded properties of the parsers of plans, prompts, items' descriptions and models' replies.

use std::{collections::BTreeMap, sync::Arc};

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use whyso_core::{
    Attribute, AttributeKind, Brief, Catalogue, Completion, Entry, ErrorCode, Grading, Judge, LanguageModel, Narrator,
    Outcome, Prompt, Reply, Result, Seed, Silent, Value,
};
use whyso_judges::parse_item;
use whyso_narrators::{BUILT_IN_PROMPTS, LlmJudge, LlmNarrator, Prompts};
use whyso_project::Plan;
use whyso_recourse::{PairJudge, Task};

/// A model that always says the same.
struct Says(String);

impl LanguageModel for Says {
    fn complete(&self, prompts: &[Prompt]) -> Result<Vec<Reply>> {
        let completion = Outcome::Scored(Completion { text: self.0.clone(), log_probs: None });
        Ok(vec![Reply { completion, call: String::new() }; prompts.len()])
    }
}

fn catalogue() -> Arc<Catalogue> {
    let entry = Entry { id: "1".into(), title: None, values: vec![Value::Labels(vec!["Drama".into()])] };
    let attributes = vec![Attribute { name: "genres".into(), kind: AttributeKind::Labels }];
    Arc::new(Catalogue { attributes, entries: vec![entry], ..Catalogue::default() })
}

fn grade(reply: String) -> Option<f64> {
    let prompts = Prompts::new(&BTreeMap::new()).unwrap();
    let judge = LlmJudge::new(Arc::new(Says(reply)), catalogue(), &prompts, Grading::Grade, 0.0);
    judge.fit("dramas", &[0]).unwrap()[0].score.value().copied()
}

fn narration(reply: String, prompts: &Prompts) -> Option<String> {
    let (causes, others, blanked, repeat) = (vec![0], Vec::new(), Vec::new(), String::new());
    let brief = Brief { user: "1", target: 0, history: &[], causes, others, blanked, repeat, seed: Seed::new(0) };
    let narrator = LlmNarrator::from_causes(Arc::new(Says(reply)), catalogue(), prompts);
    narrator.narrate(&[brief]).unwrap()[0].text.value().cloned()
}

fn jumble(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    vec(select(Vec::from_iter(pieces.split('~'))), 0..most).prop_map(|pieces| pieces.concat())
}

const REPLY: &str = "```~json~\n~{~}~[~]~\"~:~ ~.~2~3~/~grade~Because you ~liked ~İ~ß~“~*~Answer:~A~equal";
fn plan_of(text: &str) -> whyso_core::Result<Plan> {
    whyso_audit::register(whyso_engine::CHECKS);
    Plan::from_text(text, "plan")
}

const PLAN: &str =
    "[recommender]\n~[faithfulness]\n~[llm.a]\n~seed~users~model~interactions~ = ~'a'~\"~\\~[~]~-1~1e99~\n~“~.";
const PROMPT: &str = "[user]\n~[system]\n~[~]~{~}~{causes}~{others}~{text}~{item}~{verb}~# ~\n~é";

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_a_plan_or_a_plan_s_fault(text in jumble(PLAN, 14)) {
        prop_assert!(plan_of(&text).err().is_none_or(|error| error.code == ErrorCode::BadPlan));
    }

    #[test]
    fn a_plan_s_values_come_back(seed in 0..1u64 << 53, file in "[a-zé][a-z é#=\\\\\"]{0,12}", end in select(&["\n", "\r\n", " # é\n\t"][..])) {
        let text = [format!("seed = {seed}"), "[recommender]".into(), format!("interactions = '{file}'")].join(end);
        let plan = plan_of(&text).unwrap();
        prop_assert_eq!((plan.seed, plan.recommender.unwrap().interactions), (seed, file));
    }

    #[test]
    fn any_text_is_a_prompt_that_can_be_filled_or_is_refused(text in jumble(PROMPT, 12), (name, usual) in select(BUILT_IN_PROMPTS)) {
        for text in [format!("{usual}{text}"), text] {
            match Prompts::new(&BTreeMap::from([(name.into(), text)])) {
                Ok(prompts) => prop_assert!(narration("dramas".into(), &prompts).is_some()),
                Err(error) => prop_assert_ne!(error.code, ErrorCode::Internal),
            }
        }
    }

    #[test]
    fn any_reply_is_read_within_bounds_or_unscored(reply in jumble(REPLY, 10)) {
        prop_assert!(grade(reply.clone()).is_none_or(|grade| (0.0..=1.0).contains(&grade) && reply.contains(['2', '3'])));
        let sentence = narration(reply.clone(), &Prompts::new(&BTreeMap::new()).unwrap());
        prop_assert!(sentence.is_none_or(|text| text.starts_with("Because you ") && !text.contains('\n')));
        let task = Task { profile: "a".into(), change: "b".into() };
        let model = Arc::new(Says(reply));
        let judge = PairJudge { model, reasoning: true, principles: true, custom: String::new(), grading: Grading::Grade };
        // The same answer in both orders can favour neither.
        let judged = judge.compare(&[[task.clone(), task]], "", &Silent).unwrap();
        prop_assert!(judged[0].score.value().is_none_or(|both| both.outcome == 0.5));
    }

    #[test]
    fn an_answer_is_found_in_any_wrapping(
        mark in 0..4u8,
        words in "[a-h]{3,8}( [a-h]{3,8}){0,5}",
        wrapping in select(&["@", "**@**", "\"@\"", "{\"answer\": \"@\"}", "Sure:\n```json\n[\"@\"]\n```"][..]),
    ) {
        prop_assert_eq!(grade(wrapping.replace('@', &mark.to_string())), Some(f64::from(mark) / 3.0));
        let sentence = narration(wrapping.replace('@', &words), &Prompts::new(&BTreeMap::new()).unwrap());
        prop_assert_eq!(sentence, Some(format!("Because you liked {words}")));
    }

    #[test]
    fn an_item_s_fields_come_back(fields in vec(("[a-z]{1,6}", "[A-Zé][a-z ,=}]{0,9}[a-z]"), 0..4), noise in jumble("{~}~=~,~\"~ ~a~é", 12)) {
        let text = Vec::from_iter(fields.iter().map(|(name, value)| format!("{name}=\"{value}\""))).join(", ");
        prop_assert_eq!(parse_item(&format!("{{{text}}}")), Some(fields));
        prop_assert!(parse_item(&noise).is_none_or(|fields| fields.iter().all(|(_, value)| !value.is_empty())));
    }
}
