//! JSON values that remember where they stand and how their numbers were written.
//!
//! serde_json does the parsing, one level at a time, into slices of the original text. A slice
//! gives a fault its place, keeps `0.32` exact, and lets a repeated key be seen.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::draft::Draft;
use super::fault::Span;
use super::vocabulary::too_many_items;
use crate::limits::MAX_SIZE;
use crate::{Square, ValueError};

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    raw: &'a str,
    pub span: Span,
}

impl<'a> Value<'a> {
    /// The whole document, if it is valid JSON.
    pub fn root(draft: &mut Draft<'a>) -> Option<Self> {
        let error = match serde_json::from_str::<&RawValue>(draft.text) {
            Ok(raw) => return Some(Value::new(raw, draft.text)),
            Err(error) => error,
        };
        let lines = draft.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let at = draft.text.floor_char_boundary(at.min(draft.text.trim_end().len() - 1));
        let remedy = match error.is_eof() {
            true => "the file is cut short",
            false => "mend it, or use --format list for pairs pasted from source code",
        };
        let span = Span::new(at..draft.text.ceil_char_boundary(at + 1));
        draft.faults.add(span, format!("this is not valid JSON ({}); {remedy}", problem(&error)));
        None
    }

    fn new(raw: &'a RawValue, text: &str) -> Self {
        Value { raw: raw.get(), span: Span::of(raw.get(), text) }
    }

    pub fn is_array(self) -> bool {
        self.raw.starts_with('[')
    }

    pub fn is_object(self) -> bool {
        self.raw.starts_with('{')
    }

    pub fn is_null(self) -> bool {
        self.raw == "null"
    }

    /// A string's content, or any other value as it was written.
    pub fn text(self) -> Cow<'a, str> {
        match self.raw.starts_with('"') {
            true => serde_json::from_str::<String>(self.raw).map_or(self.raw.into(), Cow::Owned),
            false => self.raw.into(),
        }
    }

    pub fn square(self, draft: &mut Draft) -> Option<Square> {
        draft.accept(self.span, self.text().parse())
    }

    /// An array's items; anything else is a fault.
    pub fn items(self, draft: &mut Draft<'a>, expected: &'static str) -> Option<Vec<Value<'a>>> {
        self.children(self.is_array(), draft, expected)
    }

    /// An object's keys and values in order, repeats included; anything else is a fault.
    pub fn members(
        self,
        draft: &mut Draft<'a>,
        expected: &'static str,
    ) -> Option<Vec<[Value<'a>; 2]>> {
        Some(self.children(self.is_object(), draft, expected)?.as_chunks().0.to_vec())
    }

    fn children(
        self,
        right_shape: bool,
        draft: &mut Draft<'a>,
        expected: &'static str,
    ) -> Option<Vec<Value<'a>>> {
        if !right_shape {
            draft.faults.add(self.span, ValueError::syntax(self.raw, expected));
            return None;
        }
        let mut parser = serde_json::Deserializer::from_str(self.raw);
        let children = parser.deserialize_any(Children { text: draft.text });
        draft.accept(self.span, children.map_err(|error| problem(&error)))
    }
}

/// serde_json's message without the position that it appends.
fn problem(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem).to_owned()
}

/// Collects an array's items, or an object's keys and values in turn.
struct Children<'a> {
    text: &'a str,
}

impl<'a> Children<'a> {
    fn push<E: Error>(&self, children: &mut Vec<Value<'a>>, raw: &'a RawValue) -> Result<(), E> {
        if children.len() >= MAX_SIZE as usize {
            return Err(E::custom(too_many_items()));
        }
        children.push(Value::new(raw, self.text));
        Ok(())
    }
}

impl<'a> Visitor<'a> for Children<'a> {
    type Value = Vec<Value<'a>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        while let Some(item) = items.next_element()? {
            self.push(&mut children, item)?;
        }
        Ok(children)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        while let Some((key, value)) = members.next_entry()? {
            self.push(&mut children, key)?;
            self.push(&mut children, value)?;
        }
        Ok(children)
    }
}
