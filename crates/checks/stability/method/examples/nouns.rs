//! Prints the nouns of each text on standard input, which is a JSON string on a line. For `npm run bench -- nouns`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in std::io::stdin().lines() {
        let text: String = serde_json::from_str(&line?)?;
        let nouns: Vec<String> = whyso_stability::nouns(&text).iter().map(|noun| noun.1.to_lowercase()).collect();
        println!("{}", serde_json::to_string(&nouns)?);
    }
    Ok(())
}
