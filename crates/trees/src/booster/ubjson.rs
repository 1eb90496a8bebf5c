//! Universal Binary JSON, draft 12, in which XGBoost saves by default.

use serde_json::{Map, Value};

/// A model nests about ten deep.
const DEPTH: usize = 64;
/// Stands for infinity, which JSON lacks, and becomes it in single precision.
const HUGE: f64 = 1e39;

pub(super) fn read(bytes: &[u8]) -> Option<Value> {
    let mut reader = Reader(bytes);
    let [marker] = reader.take()?;
    reader.value(marker, DEPTH)
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn skips(&mut self, marker: u8) -> bool {
        self.0.first() == Some(&marker) && self.take::<1>().is_some()
    }

    fn whole(&mut self, marker: u8) -> Option<i64> {
        Some(match marker {
            b'i' => i8::from_be_bytes(self.take()?).into(),
            b'U' => u8::from_be_bytes(self.take()?).into(),
            b'I' => i16::from_be_bytes(self.take()?).into(),
            b'l' => i32::from_be_bytes(self.take()?).into(),
            b'L' => i64::from_be_bytes(self.take()?),
            _ => return None,
        })
    }

    fn length(&mut self) -> Option<usize> {
        let [marker] = self.take()?;
        usize::try_from(self.whole(marker)?).ok().filter(|&length| length <= self.0.len())
    }

    fn text(&mut self) -> Option<String> {
        let length = self.length()?;
        Some(String::from_utf8_lossy(self.0.split_off(..length)?).into_owned())
    }

    fn value(&mut self, marker: u8, depth: usize) -> Option<Value> {
        Some(match marker {
            b'Z' => Value::Null,
            b'T' | b'F' => (marker == b'T').into(),
            b'd' => f64::from(f32::from_be_bytes(self.take()?)).clamp(-HUGE, HUGE).into(),
            b'D' => f64::from_be_bytes(self.take()?).clamp(-HUGE, HUGE).into(),
            b'C' => char::from(self.take::<1>()?[0]).to_string().into(),
            b'S' => self.text()?.into(),
            b'[' | b'{' => self.container(marker == b'{', depth.checked_sub(1)?)?,
            _ => self.whole(marker)?.into(),
        })
    }

    /// It may begin with the type of all its values, and with their count in place of a closing mark.
    fn container(&mut self, is_object: bool, depth: usize) -> Option<Value> {
        let kind =
            if self.skips(b'$') { Some(self.take::<1>().filter(|kind| !b"ZTF".contains(&kind[0]))?) } else { None };
        let count = if self.skips(b'#') { Some(self.length()?) } else { None };
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        while count.map_or_else(|| !self.skips(if is_object { b'}' } else { b']' }), |count| values.len() < count) {
            if is_object {
                keys.push(self.text()?);
            }
            let [marker] = kind.or_else(|| self.take())?;
            values.push(self.value(marker, depth)?);
        }
        Some(if is_object { keys.into_iter().zip(values).collect::<Map<_, _>>().into() } else { values.into() })
    }
}
