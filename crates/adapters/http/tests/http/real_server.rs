//! Against a real Ollama with smollm2:360m, as `npm run llm` starts it. Its address is given in
//! WHYSO_TEST_LLM_URL, and never assumed.

use std::sync::Arc;

use whyso_core::{Grading, Judge, Narrator};
use whyso_http::{LlmApi, LlmSettings, Place, find_ollama, place_of, test_connection};
use whyso_narrators::{LlmJudge, LlmNarrator, Prompts};

use crate::{
    audit::{brief, films},
    chat::{Log, ask, client},
};

#[test]
#[ignore = "needs a real language model"]
fn a_real_model_narrates_judges_and_refuses_what_is_too_long() {
    let url = std::env::var("WHYSO_TEST_LLM_URL").expect("WHYSO_TEST_LLM_URL names the server");
    let settings = LlmSettings { url, model: "smollm2:360m".into(), concurrency: 1, ..LlmSettings::default() };
    assert!(find_ollama(&settings.url).unwrap().models.contains(&settings.model));
    for api in [LlmApi::Ollama, LlmApi::OpenAi] {
        let connection = test_connection(&LlmSettings { api, ..settings.clone() }).unwrap();
        assert!(
            connection.log_probs && connection.model.as_ref().unwrap().starts_with(&settings.model),
            "{connection:?}"
        );
    }
    assert_eq!(place_of(&settings), Place::ThisMachine);

    let (log, prompts) = (Arc::<Log>::default(), Prompts::default());
    let model = Arc::new(client(&settings, &log));
    let history = [0, 1].map(|item| whyso_core::Event { item, rating: Some(5.0), time: Some(0) });
    for narrator in [LlmNarrator::from_causes, LlmNarrator::from_history] {
        let told = narrator(model.clone(), films(), &prompts).narrate(&[brief(&history, &[0, 1])]).unwrap();
        println!("{:?}", told[0].text);
        assert!(told[0].text.value().is_some());
    }
    for grading in [Grading::Grade, Grading::Margin] {
        let judge = LlmJudge::new(model.clone(), films(), &prompts, grading, 0.0);
        let text = "Because you watched comedies from the 1990s";
        let fits: Vec<_> = judge.readings(text, &[0, 2]).unwrap().into_iter().map(|fit| fit.score).collect();
        let quality = judge.quality(text).unwrap().score;
        println!("{fits:?} {quality:?}");
        assert!(fits.iter().all(|fit| fit.value().is_some()) && quality.value().is_some());
    }
    assert!(ask(&model, &"word ".repeat(9000)).unwrap().reason().unwrap().contains("does not fit"));
    assert!(log.calls().iter().all(|call| call.prompt_tokens.is_some()));
}
