//! Studies: made on the command line, served on loopback, and taken by simulated raters.

mod exclusions;
mod flows;
mod serving;

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
};

use serde_json::{Value, json};

use crate::support::{Desk, FILM_PLAN};

/// The project `p`, with narratives of 40 viewers.
fn audited() -> Desk {
    let desk = Desk::with_films();
    let check = "[faithfulness]\nmethods = ['smallest']\nnarrators = ['rules', 'planted-wrong-genre']\n";
    desk.audit(&format!("{FILM_PLAN}users = 40\n{check}"), "p").ok();
    desk
}

impl Desk {
    /// `whyso study`, with its words apart by spaces.
    fn study(&self, words: &str) -> crate::support::Ran {
        self.run(&["study"].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
    }

    fn study_rows(&self, study: &str, table: &str) -> Vec<Value> {
        self.study(&format!("export p {study} {table}")).ok().rows()
    }
}

/// `whyso study serve`, at the link of the project's latest study.
struct Served {
    child: Child,
    host: String,
    path: String,
}

impl Served {
    fn start(desk: &Desk) -> Self {
        let mut command = desk.command(&["study", "serve", "p", "--port", "0"]);
        let (mut child, mut link) =
            (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut link).unwrap();
        let (host, path) = link.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
        assert!(host.starts_with("127.0.0.1:"));
        Self { child, host: host.into(), path: format!("/{path}") }
    }

    fn request(&self, method: &str, path: &str, body: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let head = format!("{method} {path} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n", self.host);
        stream.write_all(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn rater(&self, number: usize) -> Rater<'_> {
        Rater { served: self, token: format!("{number:032}"), prolific: Value::Null }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

struct Rater<'a> {
    served: &'a Served,
    token: String,
    prolific: Value,
}

impl Rater<'_> {
    fn attempt(&self, action: Value) -> (u16, Value) {
        let body = json!({ "token": self.token, "prolific": self.prolific, "action": action });
        let (status, reply) = self.served.request("POST", &self.served.path, &body.to_string());
        assert!(!reply.contains("planted") && !reply.contains("rules"), "a system is named: {reply}");
        (status, serde_json::from_str(&reply).unwrap())
    }

    /// Gives the stage that follows.
    #[track_caller]
    fn send(&self, kind: &str) -> Value {
        let (status, reply) = self.attempt(json!({ "kind": kind }));
        assert_eq!(status, 200, "{reply}");
        reply["stage"].clone()
    }

    fn answer(&self, stage: &Value, place: usize) -> Value {
        self.attempt(
            json!({ "kind": "answer", "turn": stage["turn"], "step": stage["step"], "place": place, "millis": 9 }),
        )
        .1
    }

    /// Goes on to the end. `choose` answers what is not an attention check.
    fn complete(&self, attentive: bool, choose: impl Fn(&Value) -> usize) -> Value {
        let mut stage = self.send("join");
        while stage["screen"].is_object() {
            let (screen, text) = (&stage["screen"], stage["screen"]["texts"][0]["text"].as_str().unwrap());
            let mut options = screen["options"].as_array().unwrap().iter();
            let wanted =
                options.position(|option| text.ends_with(&format!("“{}”.", option["label"].as_str().unwrap())));
            let place = wanted.map_or_else(|| choose(screen), |place| place + usize::from(!attentive));
            stage = self.answer(&stage, place)["stage"].clone();
        }
        self.send("finish")
    }
}

/// Yes, if the sentence names the film's genre.
fn by_genre(screen: &Value) -> usize {
    let [item, text] = ["context", "texts"].map(|part| screen[part][0]["text"].as_str().unwrap().to_lowercase());
    usize::from(
        !["comed", "horror", "western", "drama"].iter().any(|genre| item.contains(genre) && text.contains(genre)),
    )
}
