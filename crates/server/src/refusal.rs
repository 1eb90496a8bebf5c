//! The one place where errors become HTTP statuses. The body is always the `Error`, as JSON.

use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use whyso_core::{Error, ErrorCode};

use crate::BODY_LIMIT;

pub enum Refusal {
    ForeignHost,
    ForeignOrigin,
    WrongToken,
    TooLarge,
    NotJson(String),
    NoSuchPage,
    WrongMethod,
    Engine(Error),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        const OPEN_THE_LINK: &str = "Open the whole link that `whyso serve` printed.";
        let usage = |message: &str, hint: &str| Error::usage(message, hint);
        let (status, error) = match self {
            Self::ForeignHost => {
                (StatusCode::FORBIDDEN, usage("Whyso answers only as 127.0.0.1 or localhost.", OPEN_THE_LINK))
            }
            Self::ForeignOrigin => {
                (StatusCode::FORBIDDEN, usage("The request came from a page that is not Whyso's.", OPEN_THE_LINK))
            }
            Self::WrongToken => {
                let error = usage("The token is missing, or is from an earlier start of Whyso.", OPEN_THE_LINK);
                return (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], Json(error)).into_response();
            }
            Self::TooLarge => (
                StatusCode::PAYLOAD_TOO_LARGE,
                usage(&format!("The request is over {} MiB.", BODY_LIMIT >> 20), "Name large files by their paths."),
            ),
            Self::NotJson(cause) => (
                StatusCode::BAD_REQUEST,
                usage(&format!("The request is not JSON: {cause}."), r#"Send {"type": …, "args": …}."#),
            ),
            Self::NoSuchPage => (StatusCode::NOT_FOUND, Error::not_found("There is no such page.", OPEN_THE_LINK)),
            Self::WrongMethod => (
                StatusCode::METHOD_NOT_ALLOWED,
                usage("This address does not take that method.", "Use POST for /api and GET for pages."),
            ),
            Self::Engine(error) => (status(error.code), error),
        };
        (status, Json(error)).into_response()
    }
}

pub(crate) fn status(code: ErrorCode) -> StatusCode {
    use ErrorCode::*;
    match code {
        Usage => StatusCode::BAD_REQUEST,
        NotFound => StatusCode::NOT_FOUND,
        MissingFile | BadFile | BadPlan | BadModel | BadProject | Unsupported => StatusCode::UNPROCESSABLE_ENTITY,
        Busy | Paused | Cancelled => StatusCode::CONFLICT,
        NeedsConsent => StatusCode::PRECONDITION_REQUIRED,
        Network => StatusCode::BAD_GATEWAY,
        NoRuntime => StatusCode::SERVICE_UNAVAILABLE,
        Storage | Internal => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
