//! Who may ask. The API reads the user's files, so three things keep others out: the token stops
//! other users of the machine, the Host check stops a web site whose name was pointed at loopback,
//! and the Origin check stops other pages in the user's browser.

use axum::{
    extract::Request,
    http::{HeaderMap, HeaderValue, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use rand::{TryRngCore, rngs::OsRng};
use subtle::ConstantTimeEq;
use whyso_core::{Error, Result, hex};

use crate::refusal::Refusal;

const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", CONTENT_POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Token(String);

impl Token {
    pub fn random() -> Result<Self> {
        let mut bytes = [0; 32];
        OsRng.try_fill_bytes(&mut bytes).map_err(Error::internal)?;
        Ok(Self(hex(&bytes)))
    }

    pub fn secret(&self) -> &str {
        &self.0
    }

    pub fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let right = given.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer") && token.as_bytes().ct_eq(self.0.as_bytes()).into()
        });
        if right { Ok(()) } else { Err(Refusal::WrongToken) }
    }
}

/// Stands around every request: refuses strangers, and puts the content policy on every reply.
pub async fn guard(request: Request, next: Next) -> Response {
    protected(match check_site(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    })
}

pub fn protected(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check_site(headers: &HeaderMap) -> Result<(), Refusal> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).ok_or(Refusal::ForeignHost)?;
    // Any port will do, since one forwarded by SSH need not keep its number.
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    if name != "127.0.0.1" && !name.eq_ignore_ascii_case("localhost") {
        return Err(Refusal::ForeignHost);
    }
    let own = format!("http://{host}");
    match headers.get(header::ORIGIN) {
        Some(origin) if !origin.as_bytes().eq_ignore_ascii_case(own.as_bytes()) => Err(Refusal::ForeignOrigin),
        _ => Ok(()),
    }
}
