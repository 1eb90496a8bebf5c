//! Text from models and people: as a sentence to judge, as a prompt, as an item's description, and
//! as a model's reply, alone or as the whole body that a server sends.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    sync::{Arc, Mutex},
    thread,
};

use whyso_core::{
    Brief, Call, CallLog, Completion, Grading, Judge, LanguageModel, Narrator, Outcome, Prompt, Reply, Result, Seed,
    Silent, TokenLogProb,
};
use whyso_http::{LlmApi, LlmClient, LlmSettings};
use whyso_narrators::{BUILT_IN_PROMPTS, LlmJudge, LlmNarrator, Prompts, RulesJudge};
use whyso_recourse::{PairJudge, Task};

use crate::{
    Parser, Target,
    mutate::{Mutator, texts},
    told,
};

pub const TARGET: Target = Target {
    name: "sentences",
    seeds,
    words: "Because you watched ~films~comedies~sci-fi~ and ~ or ~ not ~ but ~ without ~ from ~ before ~ between ~the ~early ~\
            1990s~'80s~1994~-~–~, ~.~ ~\n~```~json~{~}~[~]~\"~:~=~<think>~</think>~Answer:~Grade: ~/3~yes~equal~[user]~{text}~null",
    mutate: Mutator::text,
    parser,
};

fn seeds() -> Vec<Vec<u8>> {
    texts(&[
        "Because you watched romantic comedies and dramas from the late 1980s, but not horror films",
        "action, sci-fi or thriller films before 2000 and between 1995-1998",
        "Sure:\n```json\n{\"explanation\": \"Because you watched westerns.\"}\n```",
        "**Grade: 2/3.** It fits.",
        "B must study for years.\nAnswer: B",
        "{year=1994, genres=\"Comedy, Drama\"}",
        "# A prompt\n[system]\nBe brief.\n[user]\nDoes {text} fit {item}?",
        r#"{"choices": [{"message": {"content": "<think>hm</think> Yes"}, "finish_reason": "stop", "logprobs": {"content":
            [{"token": "<think>é</think>"}, {"token": " Yes", "top_logprobs": [{"token": "Yes", "logprob": -0.1}]}]}}],
            "usage": {"prompt_tokens": 40, "completion_tokens": 2}}"#,
        r#"{"message": {"content": "No", "thinking": ""}, "done": true, "done_reason": "length", "prompt_eval_count": 2048,
            "eval_count": 1, "logprobs": [{"token": "No", "top_logprobs": [{"token": "No", "logprob": -9999.0}]}]}"#,
    ])
}

/// The input. It is a model that always says it, a server's body, and a log that keeps nothing.
#[derive(Default)]
struct Says(Mutex<Vec<u8>>);

impl LanguageModel for Says {
    fn complete(&self, prompts: &[Prompt]) -> Result<Vec<Reply>> {
        let text = String::from_utf8_lossy(&self.0.lock().unwrap()).into_owned();
        let token = |(at, token): (usize, &str)| TokenLogProb { token: token.into(), log_prob: -(at as f64) };
        let log_probs = Some(text.split(' ').take(10).enumerate().map(token).collect());
        Ok(vec![
            Reply { completion: Outcome::Scored(Completion { text, log_probs }), call: String::new() };
            prompts.len()
        ])
    }
}

impl CallLog for Says {
    fn get(&self, _key: &str) -> Result<Option<Call>> {
        Ok(None)
    }

    fn put(&self, _call: &Call) -> Result<()> {
        Ok(())
    }
}

impl Says {
    /// Answers each request on a connection until it is closed.
    fn serve(&self, mut stream: &TcpStream) -> Option<()> {
        let mut reader = BufReader::new(stream);
        loop {
            let head = reader.by_ref().lines().map_while(std::io::Result::ok).take_while(|line| !line.is_empty());
            let length = head.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).last()?;
            reader.read_exact(&mut vec![0; length]).ok()?;
            let body = self.0.lock().unwrap().clone();
            let head = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n", body.len());
            stream.write_all(&[head.as_bytes(), &body].concat()).ok()?;
        }
    }

    /// A client in each dialect, of a server on loopback that sends the input.
    fn clients(self: &Arc<Self>) -> [LlmClient; 2] {
        let (listener, says) = (TcpListener::bind("127.0.0.1:0").unwrap(), self.clone());
        let url = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let says = says.clone();
                thread::spawn(move || says.serve(&stream));
            }
        });
        [LlmApi::OpenAi, LlmApi::Ollama].map(|api| {
            let settings = LlmSettings { url: url.clone(), model: "any".into(), api, retries: 0, ..Default::default() };
            LlmClient::new("fuzz", &settings, self.clone(), Arc::default(), Arc::default()).unwrap()
        })
    }
}

fn reason<T>(outcome: &Outcome<T>) -> String {
    outcome.reason().unwrap_or("scored").into()
}

fn parser() -> Parser {
    let films = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/sample/films.csv");
    let catalogue = Arc::new(whyso_tables::read_items(&films, &Default::default()).unwrap().0);
    let (says, prompts) = (Arc::new(Says::default()), Prompts::new(&BTreeMap::new()).unwrap());
    let (rules, clients) = (RulesJudge::new(catalogue.clone()), says.clients());
    let narrator = LlmNarrator::from_causes(says.clone(), catalogue.clone(), &prompts);
    let judges = [Grading::Grade, Grading::Margin].map(|grading| {
        let pairs =
            PairJudge { model: says.clone(), reasoning: false, principles: false, custom: String::new(), grading };
        (LlmJudge::new(says.clone(), catalogue.clone(), &prompts, grading, 0.0), pairs)
    });
    let (causes, others, blanked, repeat) = (vec![0], Vec::new(), Vec::new(), String::new());
    let briefs = [Brief { user: "1", target: 0, history: &[], causes, others, blanked, repeat, seed: Seed::new(0) }];
    let task = Task { profile: "a clerk".into(), change: "study".into() };
    let tasks = [[task.clone(), task.clone()]];
    Box::new(move |_, bytes| {
        *says.0.lock().unwrap() = bytes.into();
        let text = String::from_utf8_lossy(bytes);
        let mut answers = vec![
            told(rules.fit(&text, &[0, 1, 2]), |fits| reason(&fits[0].score)),
            told(rules.quality(&text), |quality| reason(&quality.score)),
            "label".repeat(rules.mentions(&text).len().min(4))
                + &"value".repeat(rules.claim(&text).map_or(0, |all| all.len().min(6))),
            told(narrator.narrate(&briefs), |narrations| reason(&narrations[0].text)),
            "field".repeat(whyso_judges::parse_item(&text).map_or(0, |fields| fields.len().min(3))),
        ];
        let prompt = |(name, _): &(&str, &str)| Prompts::new(&BTreeMap::from([(name.to_string(), text.to_string())]));
        answers.push(told(prompt(&BUILT_IN_PROMPTS[bytes.len() % BUILT_IN_PROMPTS.len()]), |_| "prompt".into()));
        for (judge, pairs) in &judges {
            answers.push(told(judge.fit(&text, &[0]), |fits| reason(&fits[0].score)));
            answers.push(told(pairs.compare(&tasks, "", &Silent), |judged| reason(&judged[0].score)));
        }
        for client in clients.iter().filter(|_| text.starts_with("{\"")) {
            let prompt = Prompt { log_probs: true, ..judges[0].1.prompt(&task, &task) };
            answers.push(told(client.complete(&[prompt]), |replies| reason(&replies[0].completion)));
        }
        answers.concat()
    })
}
