//! A scripted HTTP server. It writes raw bytes, so that it can misbehave as real servers do.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Seen {
    /// How many requests came before this one.
    pub number: usize,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub json: Value,
}

#[derive(Clone, Default)]
pub struct Response {
    status: u16,
    headers: Vec<String>,
    body: Vec<u8>,
    cut: Option<usize>,
    delay: Duration,
}

pub fn reply(status: u16, body: impl Into<Vec<u8>>) -> Response {
    Response { status, body: body.into(), ..Response::default() }
}

pub fn ok(json: Value) -> Response {
    reply(200, json.to_string())
}

impl Response {
    pub fn header(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        self.headers.push(format!("{name}: {value}\r\n"));
        self
    }

    /// Promises the whole body, and hangs up after this many bytes of it.
    pub fn cut(self, bytes: usize) -> Self {
        Self { cut: Some(bytes), ..self }
    }

    pub fn after(self, milliseconds: u64) -> Self {
        Self { delay: Duration::from_millis(milliseconds), ..self }
    }
}

#[derive(Default)]
struct Tally {
    seen: Mutex<Vec<Seen>>,
    busy: AtomicUsize,
    busiest: AtomicUsize,
}

pub struct Mock {
    pub url: String,
    tally: Arc<Tally>,
}

impl Mock {
    pub fn new(script: impl Fn(&Seen) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), tally: Arc::default() };
        let (tally, script) = (mock.tally.clone(), Arc::new(script));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (tally, script) = (tally.clone(), script.clone());
                thread::spawn(move || serve(stream, &tally, &*script));
            }
        });
        mock
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.tally.seen.lock().unwrap().clone()
    }

    /// The most requests that were being answered at one time.
    pub fn busiest(&self) -> usize {
        self.tally.busiest.load(SeqCst)
    }
}

/// A port that is ours while the socket lives, and on which nothing listens.
pub fn dead_port() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    (socket, url)
}

fn serve(mut stream: TcpStream, tally: &Tally, script: &dyn Fn(&Seen) -> Response) -> Option<()> {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split(' ').nth(1)?.to_owned();
    let pairs = head[1..].iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> = pairs.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    let seen = {
        let mut all = tally.seen.lock().unwrap();
        let seen = Seen { number: all.len(), path, headers, json: serde_json::from_slice(&body).unwrap_or_default() };
        all.push(seen.clone());
        seen
    };
    tally.busiest.fetch_max(tally.busy.fetch_add(1, SeqCst) + 1, SeqCst);
    let Response { status, headers, body, cut, delay } = script(&seen);
    thread::sleep(delay);
    tally.busy.fetch_sub(1, SeqCst);
    let (length, headers) = (body.len(), headers.concat());
    let head = format!("HTTP/1.1 {status} Mock\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n");
    stream.write_all(&[head.as_bytes(), &body[..cut.unwrap_or(length)]].concat()).ok()
}
