//! How the engine and each check declare the requests that they answer.

use std::time::Instant;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use whyso_core::{Error, Result};

use super::{session::Session, typescript::Declarations};

/// A table that [`requests!`](crate::requests) has made.
pub struct Requests<Host = Session> {
    pub names: &'static [&'static str],
    /// Takes `{"type": NAME, "args": {…}}`.
    pub answer: fn(&Host, Value) -> Result<Value>,
    pub describe: fn(&mut Declarations),
}

impl Requests {
    pub const NONE: Self = Self { names: &[], answer: |_, _| Ok(Value::Null), describe: |_| {} };
}

/// Declares each request once, with its arguments, its reply and the code that answers it. It makes the
/// enum `Request` and the table `REQUESTS`, from which the window's types are generated.
#[macro_export]
macro_rules! requests {
    ($host:ident: $Host:ty; $(
        $(#[doc = $doc:literal])*
        $name:ident { $($field:ident: $type:ty),* } -> $reply:ty = $answer:expr;
    )*) => {
        // No `Debug`, since a request may hold a key.
        #[derive(serde::Deserialize)]
        #[serde(tag = "type", content = "args", deny_unknown_fields)]
        pub enum Request {
            $($(#[doc = $doc])* $name { $($field: $type),* },)*
        }

        impl Request {
            pub(crate) fn answer(self, $host: &$Host) -> whyso_core::Result<serde_json::Value> {
                match self {
                    $(Self::$name { $($field),* } => $crate::answering::<$reply>(stringify!($name), || Ok($answer)),)*
                }
            }
        }

        pub(crate) const REQUESTS: $crate::Requests<$Host> = $crate::Requests {
            names: &[$(stringify!($name)),*],
            answer: |host, request| $crate::parse_request::<Request>(request)?.answer(host),
            describe: |api| {$(
                let (args, reply) = ([$((stringify!($field), api.name::<$type>())),*], api.name::<$reply>());
                api.request(stringify!($name), &[$($doc),*], &args, &reply);
            )*},
        };
    };
}

pub fn parse_request<Request: DeserializeOwned>(request: Value) -> Result<Request> {
    serde_json::from_value(request).map_err(|cause| {
        Error::usage(format!("The request is not valid: {cause}."), "Correct that value and try again.")
    })
}

/// The log gets the request's name and an error's code, and nothing of what either holds.
pub fn answering<Reply: Serialize>(name: &str, answer: impl FnOnce() -> Result<Reply>) -> Result<Value> {
    let (start, reply) = (Instant::now(), answer());
    let error = reply.as_ref().err().map(|error| error.code);
    if error.is_some() || name != "JobState" {
        tracing::info!(request = name, milliseconds = start.elapsed().as_millis(), ?error);
    }
    serde_json::to_value(reply?).map_err(Error::internal)
}
