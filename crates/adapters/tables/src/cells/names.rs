//! The names in a header.

/// A name without the type that RecBole appends to it.
pub(crate) fn untyped(name: &str) -> &str {
    match name.rsplit_once(':') {
        Some((name, "token" | "token_seq" | "float" | "float_seq")) => name,
        _ => name,
    }
}

/// What `userId`, `User ID` and `user_id:token` have in common.
pub(crate) fn key(name: &str) -> String {
    untyped(name).chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
