//! Serves studies to participants. It has a router of its own, and holds a [`Reception`] in place of
//! the engine, so that nothing of the workbench can be reached through it.
//!
//! `GET /study/KEY` is the participant's page, and `POST /study/KEY` takes its requests. Any host
//! name is answered, since a proxy may stand in front: the key is what keeps strangers out.

mod limits;

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::{
    Json, Router,
    body::to_bytes,
    extract::{ConnectInfo, Path, Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware,
    response::{IntoResponse, Response},
    routing::get,
};
use tokio::{net::TcpListener, sync::oneshot, time::timeout};
use whyso_core::{Error, ErrorCode, Result};
use whyso_studies::{Action, Reception, Sitting, Stage, Visit};

use self::limits::Limiter;
use crate::{LAST_REPLIES, guard, pages, refusal::status, unbound};

/// The largest request is some 400 bytes.
const BODY_LIMIT: usize = 2048;
const BODY_PATIENCE: Duration = Duration::from_secs(10);

struct Door {
    reception: Reception,
    /// For each participant, and for each address's files and for its requests that are no participant's.
    participants: Limiter<String>,
    files: Limiter<IpAddr>,
    strangers: Limiter<IpAddr>,
}

/// Listens on `address`, at any free port if its port is 0, and tells `ready` where.
pub async fn serve_studies(
    reception: Reception,
    address: SocketAddr,
    ready: impl FnOnce(SocketAddr),
    stop: impl Future<Output = ()>,
) -> Result<()> {
    let listener = TcpListener::bind(address).await.map_err(|cause| unbound(address.port(), &cause))?;
    ready(listener.local_addr().map_err(|cause| unbound(address.port(), &cause))?);
    // A whole class may come from one address.
    let (participants, files, strangers) = (Limiter::new(100, 20), Limiter::new(3000, 100), Limiter::new(1000, 5));
    let page = async |door, peer, headers| file(door, peer, headers, "index.html");
    let asset =
        async |door, peer, headers, Path(name): Path<String>| file(door, peer, headers, &format!("assets/{name}"));
    let routes = Router::new()
        .route("/study/{key}", get(page).post(visit))
        .route("/study/assets/{name}", get(asset))
        .fallback(async || Refused::missing())
        .layer(middleware::map_response(async |response| guard::protected(response)))
        .with_state(Arc::new(Door { reception, participants, files, strangers }));
    let (close, closed) = oneshot::channel::<()>();
    let server = axum::serve(listener, routes.into_make_service_with_connect_info::<SocketAddr>());
    let server = tokio::spawn(server.with_graceful_shutdown(async { closed.await.unwrap_or(()) }).into_future());
    stop.await;
    drop(close);
    // Whatever was acknowledged is on the disk, and the page sends the rest again.
    let _ = timeout(LAST_REPLIES, server).await;
    Ok(())
}

/// A proxy on this machine says whom it speaks for, in the last entry that it added. Nobody else is believed.
fn client(peer: SocketAddr, headers: &HeaderMap) -> IpAddr {
    let forwarded =
        headers.get_all("x-forwarded-for").iter().next_back().filter(|_| peer.ip().to_canonical().is_loopback());
    forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()).unwrap_or(peer.ip())
}

fn file(
    State(door): State<Arc<Door>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    name: &str,
) -> Result<Response, Refused> {
    if !door.files.take(client(peer, &headers)) {
        return Err(Refused::too_fast());
    }
    let bytes = pages::page_file(&format!("study/{name}")).ok_or_else(Refused::missing)?;
    Ok(([(header::CONTENT_TYPE, pages::media_type(name))], bytes).into_response())
}

async fn visit(
    State(door): State<Arc<Door>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Path(key): Path<String>,
    request: Request,
) -> Result<Json<Sitting>, Refused> {
    let (address, visit) = (client(peer, request.headers()), read(request).await);
    let token = visit.as_ref().map_or_else(|_| String::new(), |visit| visit.token.clone());
    let known = door.participants.knows(&token);
    if !if known { door.participants.take(token.clone()) } else { door.strangers.take(address) } {
        return Err(Refused::too_fast());
    }
    let visit = visit?;
    // Joining is always charged to the address, or one token could join and withdraw without end.
    if known && visit.action == Action::Join && !door.strangers.take(address) {
        return Err(Refused::too_fast());
    }
    let sitting = door.reception.visit(key, visit).await.map_err(Refused::from)?;
    if let (false, Stage::Rating { .. } | Stage::Finished { .. }) = (known, &sitting.stage) {
        door.participants.take(token);
    }
    Ok(Json(sitting))
}

async fn read(request: Request) -> Result<Visit, Refused> {
    let refused = |status, message| Refused::new(status, ErrorCode::Usage, message, "Open the study's link again.");
    let body = timeout(BODY_PATIENCE, to_bytes(request.into_body(), BODY_LIMIT)).await;
    let body = body.map_err(|_| refused(StatusCode::REQUEST_TIMEOUT, "The request took too long to arrive."))?;
    let body = body.map_err(|_| refused(StatusCode::PAYLOAD_TOO_LARGE, "The request is too large."))?;
    serde_json::from_slice(&body).map_err(|_| refused(StatusCode::BAD_REQUEST, "The request is not one of a study's."))
}

struct Refused(StatusCode, Error);

impl Refused {
    fn new(status: StatusCode, code: ErrorCode, message: &str, hint: &str) -> Self {
        Self(status, Error::new(code, message, hint))
    }

    fn missing() -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            ErrorCode::NotFound,
            "There is no study at this link.",
            "Check that the link is whole.",
        )
    }

    fn too_fast() -> Self {
        Self::new(
            StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::Busy,
            "There are too many requests.",
            "Try again in a moment.",
        )
    }
}

/// Trouble with the project is told to the organiser alone, since its message names their files.
impl From<Error> for Refused {
    fn from(error: Error) -> Self {
        if let ErrorCode::Usage | ErrorCode::NotFound = error.code {
            return Self(status(error.code), error);
        }
        let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{error}\n").as_bytes());
        let message = "The study can't store answers just now.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, ErrorCode::Busy, message, "Try again in a moment.")
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}
