//! A real server on loopback, asked in plain HTTP so that every header is the test's own choice.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::oneshot,
    task::JoinHandle,
};
use whyso_core::{ErrorCode, Result};
use whyso_engine::Engine;
use whyso_server::{page_file, serve};

const CHOICES: &str = r#"{"type": "PlanChoices", "args": {}}"#;

struct Server {
    address: String,
    token: String,
    stop: oneshot::Sender<()>,
    ended: JoinHandle<Result<()>>,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    async fn start() -> Self {
        let ((ready, link), (stop, stopped)) = (oneshot::channel(), oneshot::channel());
        let ready = |link: &str| ready.send(link.to_owned()).unwrap();
        let ended = tokio::spawn(serve(Engine::new(), 0, ready, async { stopped.await.unwrap_or(()) }));
        let link = link.await.unwrap();
        let (address, token) = link.strip_prefix("http://").unwrap().split_once("/#token=").unwrap();
        assert!(address.starts_with("127.0.0.1:"));
        Self { address: address.to_owned(), token: token.to_owned(), stop, ended }
    }

    /// Sends the right Host and token, unless `changed` gives another value, or "" for none.
    async fn ask(&self, line: &str, changed: &[(&str, &str)], body: &str) -> Reply {
        let bearer = format!("Bearer {}", self.token);
        let usual = [("Host", self.address.as_str()), ("Authorization", &bearer)];
        let kept = usual.iter().filter(|(name, _)| changed.iter().all(|(other, _)| name != other));
        let headers = kept.chain(changed).filter(|(_, value)| !value.is_empty());
        let headers: String = headers.map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let request =
            format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());

        let mut stream = TcpStream::connect(&self.address).await.unwrap();
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).await.unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.to_owned() }
    }
}

impl Reply {
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, status: u16) {
        assert_eq!(self.status, status, "{}", self.body);
        assert!(["code", "message", "hint"].iter().all(|field| self.json()[field].is_string()));
    }
}

#[tokio::test]
async fn replies_and_errors_are_the_engines_own() {
    let server = Server::start().await;
    let reply = server.ask("POST /api", &[], CHOICES).await;
    assert_eq!(reply.status, 200);
    assert_eq!(reply.json(), Engine::new().call(serde_json::from_str(CHOICES).unwrap()).await.unwrap());

    let requests = [
        (json!({"type": "NoSuchRequest", "args": {}}), 400),
        (json!({"type": "JobState", "args": {"id": "none"}}), 404),
        (json!({"type": "ReadPlan", "args": {"path": concat!(env!("CARGO_TARGET_TMPDIR"), "/no-plan.toml")}}), 422),
    ];
    for (request, status) in requests {
        let reply = server.ask("POST /api", &[], &request.to_string()).await;
        reply.assert_refused(status);
        assert_eq!(reply.json(), json!(Engine::new().call(request).await.unwrap_err()));
    }
}

#[tokio::test]
async fn only_this_starts_whole_token_passes() {
    let (server, other) = (Server::start().await, Server::start().await);
    let token = &server.token;
    let wrong = [
        String::new(),
        "Bearer".to_owned(),
        token.clone(),
        format!("Basic {token}"),
        format!("Bearer {}", &token[..token.len() - 1]),
        format!("Bearer {token}0"),
        format!("Bearer {}", other.token),
    ];
    for value in wrong {
        server.ask("POST /api", &[("Authorization", &value)], CHOICES).await.assert_refused(401);
    }
}

#[tokio::test]
async fn other_sites_are_refused_even_with_the_token() {
    let server = Server::start().await;
    for host in ["", "site.test", "localhost.site.test", "127.0.0.1.site.test:80", "localhost:80@site.test"] {
        server.ask("POST /api", &[("Host", host)], CHOICES).await.assert_refused(403);
        server.ask("GET /", &[("Host", host)], "").await.assert_refused(403);
    }
    for origin in ["null", "http://site.test", "http://127.0.0.1:1"] {
        server.ask("POST /api", &[("Origin", origin)], CHOICES).await.assert_refused(403);
    }
    let own = format!("http://{}", server.address);
    assert_eq!(server.ask("POST /api", &[("Origin", &own)], CHOICES).await.status, 200);
    let forwarded = [("Host", "localhost:9000"), ("Origin", "http://localhost:9000")];
    assert_eq!(server.ask("POST /api", &forwarded, CHOICES).await.status, 200);
}

#[tokio::test]
async fn malformed_requests_get_a_cause_and_a_hint() {
    let server = Server::start().await;
    server.ask("POST /api", &[], "{").await.assert_refused(400);
    server.ask("POST /api", &[], &"[".repeat(10_000)).await.assert_refused(400);
    server.ask("POST /api", &[], &" ".repeat((8 << 20) + 1)).await.assert_refused(413);
    server.ask("GET /api", &[], "").await.assert_refused(405);
    server.ask("GET /nothing.js", &[], "").await.assert_refused(404);
}

#[tokio::test]
async fn the_front_page_needs_no_token_holds_none_and_has_a_strict_policy() {
    let server = Server::start().await;
    let page = server.ask("GET /", &[("Authorization", "")], "").await;
    assert_eq!(page.status, 200);
    assert!(page.body.contains("<title>Whyso</title>") && !page.body.contains(&server.token));
    assert!(page.head.contains("content-type: text/html"));
    assert!(page.head.contains("content-security-policy: default-src 'none'") && !page.head.contains("unsafe"));
}

#[test]
fn no_path_leads_out_of_the_pages() {
    let manifest = concat!("/", env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    for path in ["/../index.html", "/../../Cargo.toml", "/assets/../../index.html", "/..\\index.html", manifest] {
        assert!(page_file(path).is_none(), "{path}");
    }
}

#[tokio::test]
async fn a_taken_port_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = taken.local_addr().unwrap().port();
    let error = serve(Engine::new(), port, |_| panic!("it is not ready"), async {}).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::Busy);
    assert!(error.message.contains(&port.to_string()));
}

#[tokio::test]
async fn a_stalled_client_cannot_keep_the_server_running() {
    let server = Server::start().await;
    let mut stalled = TcpStream::connect(&server.address).await.unwrap();
    stalled.write_all(b"POST /api HTTP/1.1\r\n").await.unwrap();
    assert_eq!(server.ask("POST /api", &[], CHOICES).await.status, 200);
    server.stop.send(()).unwrap();
    tokio::time::timeout(Duration::from_secs(60), server.ended).await.unwrap().unwrap().unwrap();
}
