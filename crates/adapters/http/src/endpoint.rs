//! An address that the user named, and the secrets that go with it. Whatever is shown or stored
//! comes through [`Endpoint::shown`] or [`Endpoint::hide`], and so holds none of them.

use std::{net::IpAddr, time::Duration};

use percent_encoding::percent_decode_str;
use reqwest::{
    Client, Method, RequestBuilder, Response, Url,
    header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue, LOCATION},
    redirect::Policy,
};
use whyso_core::{Error, Result};

use crate::exchange::root_cause;

const HIDDEN: &str = "[hidden]";
/// A secret shorter than this is hidden only as a whole word, lest "test" be cut out of "contest".
const LONG_SECRET: usize = 8;
const PIECE: usize = 12;
/// Anything shorter is a stand-in for a server that wants some key, and hiding it would wreck replies.
const SHORTEST_SECRET: usize = 4;

/// A checked http(s) URL. It has no `Debug`, since it may hold a password.
#[derive(Clone)]
pub(crate) struct Address(Url);

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        // The text itself is never repeated: a password can't be found in what does not parse.
        let refuse = |why: String| {
            let message = format!("The server's address {why}.");
            Error::bad_plan(message, "Write it in full, as in http://127.0.0.1:8000/path.")
        };
        let mut url = Url::parse(text.trim()).map_err(|cause| refuse(format!("is not a URL ({cause})")))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(refuse("does not begin with http:// or https://".into()));
        }
        url.set_fragment(None);
        Ok(Self(url))
    }

    /// The host's name, with its port unless that is https's usual one. Keys are filed under this, so
    /// one meant for https://example.com is never sent in the clear to http://example.com.
    pub fn host(&self) -> String {
        let name = self.0.host_str().unwrap_or_default();
        let port = if self.0.scheme() == "https" { self.0.port() } else { self.0.port_or_known_default() };
        port.map_or_else(|| name.into(), |port| format!("{name}:{port}"))
    }

    /// `host` is as [`Self::host`] gives it, or a URL, whose scheme must then be the same too.
    pub fn is_on(&self, host: &str) -> bool {
        host.eq_ignore_ascii_case(&self.host()) || Self::parse(host).is_ok_and(|url| url.0.origin() == self.0.origin())
    }

    /// Without user, password or query, any of which may be a credential.
    pub fn shown(&self) -> String {
        format!("{}://{}{}", self.0.scheme(), self.host(), self.path())
    }

    /// Without a final slash.
    pub fn path(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }

    pub fn at(&self, path: &str) -> Self {
        let mut url = self.0.clone();
        url.set_path(path);
        Self(url)
    }

    pub fn is_loopback(&self) -> bool {
        let name = self.0.host_str().unwrap_or_default().trim_matches(['[', ']']);
        name == "localhost" || name.parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback())
    }
}

/// `url` without its user, password and query, fit to be shown or stored. `None` if it is no http(s) URL.
pub fn without_credentials(url: &str) -> Option<String> {
    Address::parse(url).ok().map(|address| address.shown())
}

#[derive(Clone)]
pub(crate) struct Endpoint {
    pub address: Address,
    client: Client,
    authorization: Option<(HeaderName, HeaderValue)>,
    /// Any others that the user has set for the host.
    headers: HeaderMap,
    /// Longest first, so that no part of one is left when another is hidden.
    secrets: Vec<String>,
}

impl Endpoint {
    /// It follows no redirects, which could carry users' data to a host that nobody named.
    /// In any header but `Authorization`, the key stands alone.
    pub fn new(address: Address, key: Option<String>, header: HeaderName) -> Result<Self> {
        Self::build(address, key.map(|key| (header, key)), Policy::none())
    }

    /// For public files, which publishers move.
    pub fn for_download(address: Address) -> Result<Self> {
        Self::for_download_with(address, None)
    }

    /// With a token, it follows no redirect to another host, since reqwest would send the token along again on the
    /// hop after that. [`Self::send_for_file`] goes on from there.
    pub fn for_download_with(address: Address, token: Option<String>) -> Result<Self> {
        let keyed = token.as_ref().map(|_| address.0.origin());
        let policy = Policy::custom(move |hop| {
            let is_keyed = |url: &Url| Some(url.origin()) == keyed;
            let leaves = hop.previous().first().is_some_and(is_keyed) && !is_keyed(hop.url());
            let downgraded = hop.url().scheme() == "http" && hop.previous().iter().any(|url| url.scheme() == "https");
            if leaves || downgraded || hop.previous().len() > 5 { hop.stop() } else { hop.follow() }
        });
        Self::build(address, token.map(|token| (AUTHORIZATION, token)), policy)
    }

    fn build(address: Address, key: Option<(HeaderName, String)>, redirects: Policy) -> Result<Self> {
        let mut builder = Client::builder()
            .user_agent(concat!("whyso/", env!("CARGO_PKG_VERSION")))
            .redirect(redirects)
            .referer(false)
            .connect_timeout(Duration::from_secs(20));
        if address.is_loopback() {
            builder = builder.no_proxy();
        }
        if address.is_loopback() && address.0.scheme() == "http" {
            // Reading the system's certificates is slow, and fails where there are none.
            builder = builder.tls_certs_only([]);
        }
        let client = builder.build().map_err(|cause| {
            let message = format!("No connection could be set up: {}.", root_cause(cause));
            Error::network(message, "Check this machine's certificates and proxy settings.")
        })?;

        let url = &address.0;
        let login = url.password().unwrap_or(url.username());
        let mut secrets = vec![login.to_owned(), percent_decode_str(login).decode_utf8_lossy().into_owned()];
        let pairs = url.query().into_iter().flat_map(|query| query.split('&'));
        let encoded = pairs.filter(|pair| !pair.starts_with("api-version=")).filter_map(|pair| pair.rsplit('=').next());
        let decoded = |value: &str| percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into_owned();
        let values = encoded.flat_map(|value| [value.into(), decoded(value)]);
        secrets.extend(values.filter(|value: &String| value.len() >= LONG_SECRET));
        // reqwest turns a login in the URL into this header.
        let basic = client.get(url.clone()).build().ok().and_then(|get| get.headers().get(AUTHORIZATION).cloned());
        let keyed = || key.map(|(header, key)| key_value(&header, &key).map(|value| (header, value)));
        let authorization = basic.map(|login| Ok((AUTHORIZATION, login))).or_else(keyed).transpose()?;
        let sent = authorization.as_ref().and_then(|(_, value)| value.to_str().ok()?.rsplit(' ').next());
        secrets.extend(sent.map(String::from));
        secrets.retain(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Ok(Self { address, client, authorization, headers: HeaderMap::new(), secrets })
    }

    /// Any of their values may be a secret.
    pub fn with_headers(mut self, headers: HeaderMap) -> Self {
        let values = headers.values().filter_map(|value| value.to_str().ok()?.rsplit(' ').next());
        self.secrets.extend(values.filter(|value| value.len() >= LONG_SECRET).map(String::from));
        self.secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        self.authorization.take_if(|(name, _)| headers.contains_key(&*name));
        Self { headers, ..self }
    }

    pub fn shown(&self) -> String {
        self.address.shown()
    }

    pub fn has_credentials(&self) -> bool {
        self.authorization.is_some()
    }

    pub fn request(&self, method: Method) -> RequestBuilder {
        let mut url = self.address.0.clone();
        let _ = (url.set_password(None), url.set_username(""));
        let request = self.client.request(method, url).headers(self.headers.clone());
        match &self.authorization {
            Some((header, value)) => request.header(header, value),
            None => request,
        }
    }

    /// A GET with these headers. Another host to which the server hands it on gets no credentials.
    pub async fn send_for_file(&self, headers: HeaderMap) -> reqwest::Result<Response> {
        let response = self.request(Method::GET).headers(headers.clone()).send().await?;
        let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
        let is_elsewhere = |url: &Url| url.origin() != self.address.0.origin();
        let is_as_safe = |url: &Url| url.scheme() == "https" || response.url().scheme() == "http";
        match location.and_then(|location| response.url().join(location.to_str().ok()?).ok()) {
            Some(url) if self.has_credentials() && is_elsewhere(&url) && is_as_safe(&url) => {
                self.client.get(url).headers(headers).send().await
            }
            _ => Ok(response),
        }
    }

    /// Another path on the same server.
    pub fn at(&self, path: &str) -> Self {
        Self { address: self.address.at(path), ..self.clone() }
    }

    /// `text` without any secret, for servers that echo what they were sent.
    pub fn hide(&self, text: &str) -> String {
        if self.secrets.is_empty() {
            return text.into();
        }
        let replace = |text: &str| self.secrets.iter().fold(text.to_owned(), |text, secret| blank(&text, secret));
        // JSON can spell a secret with escapes, which writing it afresh undoes.
        if let Ok(json) = serde_json::from_str::<serde_json::Value>(text) {
            let plain = json.to_string();
            let hidden = replace(&plain);
            if hidden != plain {
                return hidden;
            }
        }
        replace(text)
    }
}

fn key_value(header: &HeaderName, key: &str) -> Result<HeaderValue> {
    let scheme = if *header == AUTHORIZATION { "Bearer " } else { "" };
    let printable = key.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte));
    let mut value = HeaderValue::from_str(&format!("{scheme}{key}")).ok().filter(|_| printable).ok_or_else(|| {
        let message = "The key holds a space, a quotation mark or another character that keys don't have.";
        Error::usage(message, "Copy the key again, and nothing around it.")
    })?;
    value.set_sensitive(true);
    Ok(value)
}

fn blank(text: &str, secret: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut from = 0;
    for (at, _) in text.match_indices(secret) {
        let end = at + secret.len();
        let in_word = text[..at].ends_with(char::is_alphanumeric) || text[end..].starts_with(char::is_alphanumeric);
        if secret.len() >= LONG_SECRET || !in_word {
            kept.extend([&text[from..at], HIDDEN]);
            from = end;
        }
    }
    without_pieces(&(kept + &text[from..]), secret)
}

/// An echo may be cut short, or have its marks encoded. A long piece with a digit in it is no word of a real reply.
fn without_pieces(text: &str, secret: &str) -> String {
    let mut is_secret = vec![false; text.len()];
    let pieces =
        secret.as_bytes().windows(PIECE).filter(|piece| piece.is_ascii() && piece.iter().any(u8::is_ascii_digit));
    for piece in pieces.flat_map(str::from_utf8) {
        text.match_indices(piece).for_each(|(at, _)| is_secret[at..at + PIECE].fill(true));
    }
    let shown = |(at, letter): (usize, char)| match is_secret[at] {
        false => &text[at..at + letter.len_utf8()],
        true if at > 0 && is_secret[at - 1] => "",
        true => HIDDEN,
    };
    text.char_indices().map(shown).collect()
}
