//! Serves the workbench and its API to a browser on this machine, and to nothing else.
//!
//! `POST /api` hands its JSON to the engine, as the window's `call` command does; every other path
//! is one of the workbench's files.

mod guard;
mod pages;
mod refusal;
mod study;

use std::{io, net::Ipv4Addr, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, FromRequest, Request, State},
    http::{StatusCode, Uri, header},
    middleware,
    response::IntoResponse,
    routing::{get, post},
};
use serde_json::Value;
use tokio::{net::TcpListener, sync::oneshot};
use whyso_core::{Error, ErrorCode, Result};
use whyso_engine::Engine;

pub use pages::{has_pages, page_file};
pub use study::serve_studies;

use crate::{guard::Token, refusal::Refusal};

/// Requests name files and never carry them; the largest are plans that list their users.
const BODY_LIMIT: usize = 8 << 20;
/// How long replies under way may take once the engine has shut down.
const LAST_REPLIES: Duration = Duration::from_secs(2);

/// Listens on loopback, on any free port if `port` is 0, and gives `ready` the link to open. The
/// token stands in the link's fragment, which browsers send to no one.
///
/// When `stop` ends, the engine's jobs are cancelled and saved before this returns.
pub async fn serve(
    engine: Engine,
    port: u16,
    ready: impl FnOnce(&str),
    stop: impl Future<Output = ()> + Send + 'static,
) -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|cause| unbound(port, &cause))?;
    let address = listener.local_addr().map_err(|cause| unbound(port, &cause))?;
    let token = Arc::new(Token::random()?);
    ready(&format!("http://{address}/#token={}", token.secret()));

    let routes = Router::new()
        .route("/api", post(call))
        .route("/", get(page))
        .route("/{*path}", get(page))
        .method_not_allowed_fallback(async || Refusal::WrongMethod)
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
        .layer(middleware::from_fn(guard::guard))
        .with_state((engine.clone(), token));
    let (close, closed) = oneshot::channel::<()>();
    let server = axum::serve(listener, routes).with_graceful_shutdown(async { closed.await.unwrap_or(()) });
    let mut server = tokio::spawn(server.into_future());

    stop.await;
    drop(close);
    engine.shut_down().await;
    if tokio::time::timeout(LAST_REPLIES, &mut server).await.is_err() {
        server.abort();
    }
    Ok(())
}

async fn call(State((engine, token)): State<(Engine, Arc<Token>)>, request: Request) -> Result<Json<Value>, Refusal> {
    token.check(request.headers())?;
    let body = Bytes::from_request(request, &()).await.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Refusal::TooLarge,
        _ => Refusal::NotJson(rejection.body_text()),
    })?;
    let request = serde_json::from_slice(&body).map_err(|cause| Refusal::NotJson(cause.to_string()))?;
    engine.call(request).await.map(Json).map_err(Refusal::Engine)
}

async fn page(uri: Uri) -> Result<impl IntoResponse, Refusal> {
    let file = page_file(uri.path()).ok_or(Refusal::NoSuchPage)?;
    Ok(([(header::CONTENT_TYPE, pages::media_type(uri.path()))], file))
}

fn unbound(port: u16, cause: &io::Error) -> Error {
    let (code, message) = match cause.kind() {
        io::ErrorKind::AddrInUse => (ErrorCode::Busy, format!("Another program is listening on port {port}.")),
        _ => (ErrorCode::Network, format!("Whyso could not listen on port {port}: {cause}.")),
    };
    Error::new(code, message, "Choose another port, or 0 for any free one.")
}
