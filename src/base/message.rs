//! The text of an error, for hosts that count from 0 and for those that count from 1.

use std::fmt;

/// What is wrong with the input. It reads as a `str`, in which indices count from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    texts: [String; 2],
    indices: Vec<usize>,
}

impl Message {
    pub(crate) fn new(indices: &[&[usize]], text: impl Fn(usize) -> String) -> Self {
        Self { texts: [text(0), text(1)], indices: indices.concat() }
    }

    /// The nodes, vertices, faces, rows or columns that the text names, counted from 0.
    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    /// The text with indices that count from 1, as in MATLAB.
    pub fn counted_from_one(&self) -> &str {
        &self.texts[1]
    }

    /// With the name of a `place` before it.
    pub(crate) fn within(self, place: Self) -> Self {
        let texts = [0, 1].map(|first| format!("{}{}", place.texts[first], self.texts[first]));
        Self { texts, indices: [place.indices, self.indices].concat() }
    }

    pub(crate) fn after(self, prefix: &str) -> Self {
        Self { texts: self.texts.map(|text| format!("{prefix}{text}")), ..self }
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(text: T) -> Self {
        let text = text.into();
        Self { texts: [text.clone(), text], indices: Vec::new() }
    }
}

impl std::ops::Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.texts[0]
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

/// An index, or an array of them that is written as a subscript.
pub trait Position {
    fn indices(&self) -> Vec<usize>;

    fn written(&self, first: usize) -> String {
        let shifted = self.indices().into_iter().map(|index| index.saturating_add(first));
        shifted.map(|index| index.to_string()).collect::<Vec<_>>().join(", ")
    }
}

impl Position for usize {
    fn indices(&self) -> Vec<usize> {
        vec![*self]
    }
}

impl Position for u32 {
    fn indices(&self) -> Vec<usize> {
        vec![*self as usize]
    }
}

impl<T: Position, const N: usize> Position for [T; N] {
    fn indices(&self) -> Vec<usize> {
        self.iter().flat_map(T::indices).collect()
    }

    fn written(&self, first: usize) -> String {
        let inside = self.each_ref().map(|index| index.written(first)).join(", ");
        if first == 0 { format!("[{inside}]") } else { format!("({inside})") }
    }
}

/// A [`Message`] from a format string. The names after a semicolon are indices, as in
/// `message!("start{at} is node {j}"; at = [i], j)`, which MATLAB gets as "start(4) is node 8".
macro_rules! message {
    ($text:literal $(, $argument:expr)*; $($name:ident $(= $index:expr)?),+ $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::base::Position as _;
        $($(let $name = $index;)?)+
        $crate::base::Message::new(&[$(&$name.indices()),+], |first| {
            $(let $name = $name.written(first);)+
            format!($text $(, $argument)*)
        })
    }};
    ($($text:tt)*) => { $crate::base::Message::from(format!($($text)*)) };
}
pub(crate) use message;
