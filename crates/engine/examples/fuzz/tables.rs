//! Table files in every container, read as every kind, with their cells.

use std::{
    fs,
    io::{Cursor, Read, Write},
    path::Path,
};

use flate2::{Compression, write::GzEncoder};
use whyso_tables::{
    Kind, ReadOptions, preview, read_id_map, read_preferences, read_replies, read_table, read_taxonomy, read_users,
};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{
    Target,
    mutate::{Mutator, texts},
    told,
};

pub const TARGET: Target = Target {
    name: "tables",
    seeds,
    words: ",~;~\t~::~|~ ~\"~\"\"~\\~\n~\r\n~sep=;~Total~user~item_id~rating~timestamp~title~year~genres~text~label~?~NA~\
            1,234~1.234,5~12.0~1.2E+18~€~01/02/2024~2020-03-14T16:00+01:00~14 Mar 20~3:00 pm~20200314~43904.6~年~(1979)~\
            [~]~{~}~:~'~null~NaN~:token_seq~_~=~XFD9999~t=\"s\"~t=\"d\"",
    mutate,
    parser: || Box::new(|path, _| parse(path)),
};

fn seeds() -> Vec<Vec<u8>> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../adapters/tables/tests/tables/fixtures");
    let binary = ["typed.parquet", "spark.parquet", "encodings.parquet", "workbook.xlsx"]
        .map(|name| fs::read(fixtures.join(name)).unwrap());
    let plain = texts(&[
        "userId,movieId,rating,timestamp\n1,0870,4.5,1584180000\n1,870,3,1583321400000\n2,12,,20200314\n",
        "1::10::5::978300760\n2::11::3::978302109\n",
        "Export\n\nuser;item;rating;date\na;1;4,5;13/02/2024 10:00\nb;2;1.000;\"Mar 4, 2020 3:00 PM\"\nTotal;;5;\n",
        "id,title,genres,price,is_new,tags\n1,\"Up, \"\"II\"\" (2009)\",A|B,\"1,200.50\",1,\"['x', 'y']\"\n2,B,A,3,0,[]\n3,C,?,4,1,x\n",
        "user\titem\ttext\n1\t2\tBecause \"you\" liked it\n2\t3\t\"two\nlines\"\n",
        "{\"user\": 1, \"item\": \"a\", \"text\": \"x\", \"genres\": [{\"name\": \"A\"}]}\n{\"user\": 2, \"item\": 3, \"rating\": NaN}\n",
        "[{\"id\": 1, \"year\": 1994},\n {\"id\": 2, \"title\": \"é\"}]",
        "age,job_a,job_b,income\n39,1,0,<=50K.\n?,0,1,>50K.\n",
        "text,item,label\ndramas,\"{year=1994, genres=\"\"Drama\"\"}\",yes\n",
        "row_a,changes_a,row_b,changes_b,harder\n0,hours=45; job=clerk,1,\"{\"\"hours\"\": 2}\",tie\n",
        "index,item_id\n0,a\n1,b\n",
        "{\"a\": 1, \"b\": 2}",
    ]);
    [plain, binary.into()].concat()
}

fn mutate(mutator: &mut Mutator, bytes: Vec<u8>) -> Vec<u8> {
    if bytes.starts_with(b"PAR1") || bytes.starts_with(b"\x1f\x8b") {
        return mutator.bytes(bytes);
    }
    if let Some(mut members) = unzipped(&bytes).filter(|_| !mutator.one_in(10)) {
        let at = mutator.below(members.len());
        members[at].1 = mutator.text(std::mem::take(&mut members[at].1));
        return zipped(members);
    }
    match mutator.below(60) {
        0 => zipped(vec![("ratings.csv".into(), bytes)]),
        1 => String::from_utf8_lossy(&bytes).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => {
            let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
            packer.write_all(&bytes).and_then(|()| packer.finish()).expect("memory takes any bytes")
        }
        _ => mutator.text(bytes),
    }
}

fn unzipped(bytes: &[u8]) -> Option<Vec<(String, Vec<u8>)>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok().filter(|archive| !archive.is_empty())?;
    let count = archive.len();
    let member = |at| {
        let (mut entry, mut bytes) = (archive.by_index(at).ok()?, Vec::new());
        entry.read_to_end(&mut bytes).ok()?;
        Some((entry.name().ok()?.to_string(), bytes))
    };
    (0..count).map(member).collect()
}

fn zipped(members: Vec<(String, Vec<u8>)>) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        if archive.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::STORE)).is_ok() {
            archive.write_all(&bytes).expect("memory takes any bytes");
        }
    }
    archive.finish().expect("memory takes any bytes").into_inner()
}

/// Reads the file as each of some kinds.
fn parse_as(kinds: &[Kind], path: &Path) -> String {
    let one = |&kind: &Kind| {
        told(preview(path, kind, &ReadOptions::default()), |preview| {
            let report = preview.report;
            assert_eq!(report.rows, report.accepted + report.rejected);
            [report.format]
                .into_iter()
                .chain(report.notes)
                .chain(report.rejections.into_iter().take(1).map(|row| row.reason))
                .collect()
        })
    };
    kinds.iter().map(one).collect()
}

fn parse(path: &Path) -> String {
    let kinds = [Kind::Interactions, Kind::Items, Kind::Explanations, Kind::Labels, Kind::Comparisons];
    let typed = told(read_table(path, &ReadOptions::default(), &[]), |(_, report)| report.notes.concat());
    let users = told(read_users(path, &ReadOptions::default(), &["age".into(), "rating".into()]), |_| "users".into());
    parse_as(&kinds, path) + &typed + &users + &told(read_id_map(path), |_| "ids".into())
}

pub const DIALOGUES: Target = Target {
    name: "dialogues",
    seeds: || {
        texts(&[
            "dialog_id\tutt_id\tspeaker\ttext\tmovies\texpert_label\n1\t1\tRECOMMENDER\tTry \"Up\"\tUp (2009);\topinion\n1\t2\tSEEKER\tQUOTATION_MARK\t\t\n",
            r#"{"id": 1, "messages": [{"role": "user", "content": [{"text": "Hi"}]}, {"role": "assistant", "content": "Up?", "titles": ["Up"]}]}"#,
            r#"{"conversationId": "7", "initiatorWorkerId": 0, "respondentWorkerId": 1, "movieMentions": {"12": "Up (2009)"}, "messages": [{"senderWorkerId": 1, "text": "@12 or @3?"}]}"#,
            r#"{"7": {"dialogue_info": {"S1": {"utterance_pos": 1, "role": "seeker", "utterance_text": "@1 <Up>"}, "R1": {"utterance_pos": 2, "role": "recommender", "utterance_text": "Yes", "sub-intent/action": ["REC-S"]}}}}"#,
            "dialogue,turn,text,strategy,responder,a,b,winner,name,description\n1,1,Try Up,opinion,x,x,y,same,opinion,Says so\n1,2,,,y,y,x,a,other,\n",
        ])
    },
    words: ",~\t~\"~\n~{~}~[~]~:~null~[]~{}~@~@12~<~>~;~role~speaker~system~assistant~seeker~messages~content~text~turn~label~NaN",
    mutate,
    parser: || {
        Box::new(|path, _| {
            let options = ReadOptions::default();
            let beside = [
                read_replies(path, &options, "x").map(|read| read.1),
                read_preferences(path, &options).map(|read| read.1),
                read_taxonomy(path).map(|read| read.1),
            ];
            parse_as(&[Kind::Dialogues], path) + &beside.map(|report| told(report, |report| report.format)).concat()
        })
    },
};
