//! The rows here are made up, in the form of the published corpora.

use serde_json::json;
use whyso_tables::{Kind, read_dialogues, read_preferences, read_replies, read_taxonomy};
use whyso_testing::shared;

use crate::{assert_noted, assert_says, column, file, options, read, refusal, rejected_lines};

#[test]
fn inspired_is_read_with_bare_quotes_and_its_mark_for_them() {
    let text = "dialog_id\tutt_id\tspeaker\tturn_id\ttext\ttext_with_placeholder\tmovies\texpert_label\tsecond_label\n\
        a\t2\tRECOMMENDER\t1\tTry QUOTATION_MARKHeatQUOTATION_MARK\t\"Heat is it\tHeat (1995);  Up (2009)\tencouragement\tcredibility\n\
        a\t1\tRECOMMENDER\t1\tMorning\tSo \"early\" today\t\tno_strategy\t\n\
        a\t3\tSEEKER\t1\tWhy?\tWhy?\t\t\t\n\
        a\t4\tNARRATOR\t2\tHm\tHm\t\t\t\n\
        b\t1\tSEEKER\t1\tAnyone?\tAnyone?\t\t\t\n";
    let (rows, report) = read(text, Kind::Dialogues, &[]);
    assert_eq!(column(&rows, "text"), json!(["Morning", "Try \"Heat\"", "Why?", "Anyone?"]));
    assert_eq!(column(&rows, "turn"), json!([1, 1, 2, 1]));
    assert_eq!(
        (&rows[1]["label"], &rows[1]["titles"]),
        (&json!("encouragement"), &json!(["Heat (1995)", "Up (2009)"]))
    );
    assert_eq!(rejected_lines(&report), [5]);
    assert_noted(&report, "1 dialogue has no recommender turn");

    let written: String = rows.iter().map(|row| format!("{row}\n")).collect();
    assert_eq!(read(written, Kind::Dialogues, &[]).0, rows, "what inspect writes can be read again");
}

#[test]
fn chat_logs_keep_only_what_the_two_sides_said() {
    let lines = [
        json!({ "id": 1234567890123456789_u64, "messages": [
            { "role": "system", "content": "Be nice" },
            { "role": "user", "content": [{ "type": "text", "text": "Hi @12" }, { "type": "image_url" }] },
            { "role": "assistant", "content": null, "tool_calls": [] },
            { "role": "assistant", "content": "Up?", "strategy": "offer_help", "titles": ["Up"] },
        ] }),
        json!({ "id": "x", "messages": "none" }),
        json!({ "id": "1234567890123456789", "messages": [] }),
    ];
    let (rows, report) = read(lines.map(|line| format!("{line}\n")).concat() + "{\"id\": cut", Kind::Dialogues, &[]);
    assert_eq!(column(&rows, "text"), json!(["Hi @12", "Up?"]));
    let expected = json!({ "dialogue": "1234567890123456789", "turn": 1, "speaker": "recommender", "text": "Up?", "label": "offer_help", "titles": ["Up"] });
    assert_eq!((&rows[1], rejected_lines(&report)), (&expected, vec![2, 3, 4]));
    assert_noted(&report, "2 messages of a system or a tool");
    assert_says(&refusal("who,said\nme,hi\n", Kind::Dialogues, &[]), &["`columns.dialogue`", "--set"]);
}

#[test]
fn redial_takes_sides_from_its_workers_and_titles_from_its_mentions() {
    let line = |id: &str, mentions| {
        let messages =
            json!([{ "text": "Seen @7 or @8?", "senderWorkerId": 2 }, { "text": "No", "senderWorkerId": 1 }]);
        json!({ "movieMentions": mentions, "messages": messages, "conversationId": id, "respondentWorkerId": 2, "initiatorWorkerId": 1 })
    };
    let (rows, _) = read(
        format!("{}\n{}", line("a", json!({ "7": "Heat  (1995)", "8": null })), line("b", json!([]))),
        Kind::Dialogues,
        &[],
    );
    assert_eq!(column(&rows, "text"), json!(["Seen Heat (1995) or @8?", "No", "Seen @7 or @8?", "No"]));
    assert_eq!(column(&rows, "speaker"), json!(["recommender", "seeker", "recommender", "seeker"]));
}

#[test]
fn the_published_corpora_have_their_published_sizes() {
    let (Some(iard), Some(redial)) =
        (shared("data/iard/umap2020_IARD_Cai.json"), shared("data/redial/valid_data.jsonl"))
    else {
        return;
    };
    let (dialogues, report) = read_dialogues(&iard, &options(&[])).unwrap();
    let utterances =
        dialogues.iter().flat_map(|dialogue| &dialogue.turns).map(|turn| turn.utterances.len()).sum::<usize>();
    let labels = dialogues.iter().flat_map(|dialogue| dialogue.said()).filter(|said| said.label.is_some()).count();
    assert_eq!((dialogues.len(), utterances, labels, report.rejected), (336, 4583, 2322, 0));

    let on_one_line = serde_json::from_slice::<serde_json::Value>(&std::fs::read(iard).unwrap()).unwrap().to_string();
    assert!(read_dialogues(file(on_one_line).path(), &options(&[])).unwrap().0 == dialogues);
    assert_eq!(read_dialogues(&redial, &options(&[])).unwrap().0.len(), 901);
}

#[test]
fn replies_preferences_and_taxonomies_reject_what_they_cannot_place() {
    let replies = file("Dialogue;Turn;Responder;Text\n07;1;mine;Hi\n07;1;other;Ho\n07;1;mine;Again\n07;0;mine;Zero\n");
    let (rows, report) = read_replies(replies.path(), &options(&[]), "mine").unwrap();
    assert_eq!(
        (rows.len(), &*rows[0].dialogue, &*rows[0].said.text, rejected_lines(&report)),
        (1, "07", "Hi", vec![4, 5])
    );

    let preferences = file("dialogue,turn,a,b,winner\n1,2,x,y,B\n1,2,x,y,same\n1,2,x,y,both\n1,2,x,x,a\n");
    let (rows, report) = read_preferences(preferences.path(), &options(&[])).unwrap();
    assert_eq!((rows[0].winner, rows[1].winner, rejected_lines(&report)), (Some(1), None, vec![4, 5]));
    assert_says(&read_preferences(replies.path(), &options(&[])).unwrap_err(), &["no column \"a\"", "winner"]);

    let (rows, report) = read_taxonomy(file("name,description\nask,A question\nAsk,Again\ntell,\n").path()).unwrap();
    assert_eq!((rows.len(), rejected_lines(&report)), (2, vec![3]));
}

#[test]
fn a_rejected_dialogue_renumbers_no_other() {
    let chat = |role: &str| json!({ "messages": [{ "role": role, "content": "Hi" }] }).to_string();
    let (good, bad) = (chat("assistant"), chat("narrator"));
    for (text, ids) in [
        (format!("{good}\n{bad}\n{{cut\n{good}\n"), json!(["1", "4"])),
        (format!("[{good},{bad},{good}]"), json!(["1", "3"])),
    ] {
        assert_eq!(column(&read(text, Kind::Dialogues, &[]).0, "dialogue"), ids);
    }
}

#[test]
fn a_dialogue_whose_order_cannot_be_read_is_counted() {
    let text = "dialogue,order,speaker,text\na,2,bot,Two\na,,user,One\nb,2,bot,Four\nb,1,user,Three\n";
    let (rows, report) = read(text, Kind::Dialogues, &[]);
    assert_eq!(column(&rows, "text"), json!(["Two", "One", "Three", "Four"]));
    assert_noted(&report, "1 dialogue stays in file order");
}
