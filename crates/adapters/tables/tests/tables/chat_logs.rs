//! One made-up chat, in each of the forms in which products log theirs.

use serde_json::{Value, json};
use whyso_tables::{Kind, read_replies};

use crate::{assert_case_holds, file, options, read};

const CHAT: [&str; 4] = ["Any film?", "Old or new?", "Old.", "Try Heat."];

#[track_caller]
fn assert_is_the_chat(text: &str) {
    let (rows, report) = read(text, Kind::Dialogues, &[]);
    let said: Vec<Value> = rows.iter().map(|row| json!([row["dialogue"], row["speaker"], row["text"]])).collect();
    let expected = CHAT.iter().zip(["seeker", "recommender"].repeat(2)).map(|(text, side)| json!(["c", side, text]));
    assert_eq!((said, report.rejected), (expected.collect(), 0), "{text}");
}

#[test]
fn every_form_of_log_gives_the_same_chat() {
    assert_case_holds("chat-forms", Kind::Dialogues);
    let [a, b, c, d] = CHAT;
    let (user, bot) =
        (|text| json!({ "role": "user", "content": text }), |text| json!({ "role": "assistant", "content": text }));
    let node = |parent: &str, role: &str, text: &str| json!({ "parent": parent, "message": { "author": { "role": role }, "content": { "content_type": "text", "parts": [text] } } });
    let tree = json!({
        "0": { "message": null }, "z": node("0", "user", a), "y": node("z", "assistant", "Regenerated"),
        "x": node("z", "assistant", b), "w": node("x", "user", c), "v": node("w", "assistant", d),
    });
    let parts = |role: &str, text: &str| json!({ "role": role, "parts": [{ "text": "Hm", "thought": true }, { "text": text }] });
    let stored = |kind: &str, text: &str| json!({ "type": kind, "data": { "content": text } });
    for lines in [
        vec![json!({ "id": "c", "conversation": [user(a), bot(b), user(c), bot(d)] })],
        vec![json!({ "id": "c", "history": [[a, b], [c, d]] })],
        vec![json!({ "id": "c", "messages": [["system", "Hm"], ["human", a], ["ai", b], ["human", c], ["ai", d]] })],
        vec![json!({ "id": "c", "turns": [{ "user": a, "assistant": b }, { "user": c, "assistant": d }] })],
        vec![
            json!({ "id": "c", "contents": [parts("user", a), parts("model", b), parts("user", c), parts("model", d)] }),
        ],
        vec![
            json!({ "id": "c", "messages": [stored("human", a), stored("ai", b), stored("human", c), stored("ai", d)] }),
        ],
        vec![json!({ "id": "c", "mapping": tree, "current_node": "v" })],
        vec![
            json!({ "session_id": "c", "messages": [user(a)], "response": b }),
            json!({ "session_id": "c", "messages": [user(a), bot(b), user(c)], "response": { "choices": [{ "message": bot(d) }] } }),
        ],
        vec![json!({ "chat_id": "c", "input": a, "output": b }), json!({ "chat_id": "c", "input": c, "output": d })],
    ] {
        assert_is_the_chat(&lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    }
    for text in [
        format!("conversation_id,prompt,response\nc,{a},{b}\nc,{c},{d}\n"),
        format!("Session ID;Turn;Question;Answer\nc;2;{c};{d}\nc;1;{a};<think>Hm</think>{b}\n"),
        format!(
            "thread_id,created_at,user_message,bot_response\nc,2024-03-01T10:05:00Z,{c},{d}\nc,2024-03-01T10:00:00Z,{a},{b}\n"
        ),
        format!(
            "chat_id,role,type,content\nc,user,text,{a}\nc,bot,reasoning,Hm\nc,bot,text,{b}\nc,user,text,{c}\nc,bot,tool_call,f()\nc,bot,text,{d}\n"
        ),
    ] {
        assert_is_the_chat(&text);
    }
}

#[test]
fn an_utterance_is_only_what_the_user_was_shown() {
    assert_case_holds("chat-log", Kind::Dialogues);
    let [a, b, c, d] = CHAT;
    let line = |last: Vec<Value>| {
        let first =
            [("user", a), ("assistant", b), ("user", c)].map(|(role, text)| json!({ "role": role, "content": text }));
        let messages = [first.to_vec(), last].concat();
        json!({ "id": "c", "messages": messages }).to_string()
    };
    let bot = |content: Value| json!({ "role": "assistant", "content": content });
    for text in [
        format!("<think>\nUp?\n</think>\n\n{d}"),
        format!("Up, with no opening tag</think>{d}"),
        format!("<Thinking>Up <reflection>no</reflection> Us</Thinking><answer>{d}</answer>"),
        format!("{d}<think>Up, and it was cut off"),
        format!("[THINK]Up[/THINK]{d}"),
        format!("<tool_call>{{\"title\": \"Up\"}}</tool_call>{d}"),
        format!("<details type=\"reasoning\" done=\"true\">\n<summary>Thought</summary>Up</details>{d}"),
        format!("<|channel|>analysis<|message|>Up<|end|><|start|>assistant<|channel|>final<|message|>{d}<|return|>"),
    ] {
        assert_is_the_chat(&line(vec![bot(text.clone().into())]));
        let replies = file(json!({ "dialogue": "c", "turn": 2, "text": text }).to_string());
        assert_eq!(read_replies(replies.path(), &options(&[]), "").unwrap().0[0].said.text, d);
    }
    let shown = json!({ "type": "output_text", "text": d });
    for messages in [
        vec![bot(json!([{ "type": "reasoning", "text": "Up" }, { "type": "thinking", "thinking": "Up" }, shown]))],
        vec![json!({ "role": "assistant", "reasoning_content": "Up", "content": d })],
        vec![json!({ "role": "assistant", "channel": "analysis", "content": "Up" }), bot(d.into())],
        vec![json!({ "type": "reasoning", "summary": [] }), json!({ "type": "function_call" }), bot(json!([shown]))],
        vec![
            bot(json!([{ "type": "tool_use", "input": { "text": "Up" } }])),
            json!({ "role": "user", "content": [{ "type": "tool_result", "content": [{ "type": "text", "text": "Up" }] }] }),
            json!({ "from": "observation", "value": "Up" }),
            bot(d.into()),
        ],
    ] {
        assert_is_the_chat(&line(messages));
    }
    let typed = json!({ "messages": [{ "role": "user", "content": "What is <think> for?" }] });
    assert_eq!(read(typed.to_string(), Kind::Dialogues, &[]).0[0]["text"], "What is <think> for?");
}
