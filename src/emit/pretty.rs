//! Lays out Lean text in 100 columns.

use std::iter::Peekable;
use std::mem::{replace, take};
use std::str::Chars;

use pretty::RcDoc;

pub const WIDTH: usize = 100;

/// Moves all lines but the first to the right.
pub fn hang(text: &str, indent: usize) -> String {
    text.replace('\n', &format!("\n{:indent$}", ""))
}

/// Joins the pieces with spaces, from column `start`, and breaks lines between them. A piece of
/// several lines starts a line, so that its own layout survives.
pub fn fill(
    pieces: impl IntoIterator<Item = impl AsRef<str>>,
    start: usize,
    indent: usize,
) -> String {
    let (mut document, mut follows_block) = (RcDoc::<()>::nil(), None);
    for piece in pieces {
        let piece = piece.as_ref();
        let is_block = piece.contains('\n');
        let lines = piece.split('\n').map(|line| RcDoc::text(line.to_owned()));
        let gap = match follows_block.replace(is_block) {
            None => RcDoc::nil(),
            Some(follows) if follows || is_block => RcDoc::hardline(),
            Some(_) => RcDoc::softline(),
        };
        document = document
            .append(gap)
            .append(RcDoc::intersperse(lines, RcDoc::hardline()));
    }
    let margin = RcDoc::text(" ".repeat(start));
    let text = margin
        .append(document.nest(indent as isize))
        .pretty(WIDTH)
        .to_string();
    text[start..].into()
}

/// Breaks a printed value, at its commas where that is enough. Later lines start at `indent` or
/// further right.
pub fn wrap_value(value: &str, start: usize, indent: usize) -> String {
    if value.contains(['"', '\'', '«']) {
        return value.into();
    }
    let (document, _) = items(&mut value.chars().peekable());
    let margin = RcDoc::text(" ".repeat(start));
    // What follows the value, such as a bracket and a comma, needs room too.
    let whole = margin.append(document.nest(indent as isize));
    whole.pretty(WIDTH - 2).to_string()[start..].into()
}

/// Each piece that does not fit on the rest of its line starts a new one.
fn filled(pieces: Vec<RcDoc<'static>>) -> RcDoc<'static> {
    let gap = |place: usize| {
        if place == 0 {
            RcDoc::nil()
        } else {
            RcDoc::line()
        }
    };
    let piece = |(place, own)| gap(place).append(own).group();
    RcDoc::concat(pieces.into_iter().enumerate().map(piece))
}

/// The text up to the next bracket that it did not open, and whether it has a `let`.
fn items(text: &mut Peekable<Chars>) -> (RcDoc<'static>, bool) {
    let (mut all, mut words, mut word) = (Vec::new(), Vec::new(), RcDoc::nil());
    let mut has_let = false;
    let item = |words: Vec<_>| filled(words).nest(2);
    while let Some(next) = text.next_if(|own| !")]}⟩".contains(*own)) {
        match next {
            ' ' if text.peek() != Some(&'}') => words.push(replace(&mut word, RcDoc::nil())),
            ',' | ';' if text.next_if_eq(&' ').is_some() => {
                has_let |= next == ';';
                words.push(replace(&mut word, RcDoc::nil()).append(next.to_string()));
                all.push(item(take(&mut words)));
            }
            '(' | '[' | '{' | '⟨' => word = word.append(bracketed(next, text)),
            _ => word = word.append(next.to_string()),
        }
    }
    words.push(word);
    all.push(item(words));
    (filled(all), has_let)
}

/// Lean reads fields and `let`s by their columns. Those that take several lines therefore start
/// one, and all that belongs to them stands further right.
fn bracketed(opening: char, text: &mut Peekable<Chars>) -> RcDoc<'static> {
    let has_fields = opening == '{' && text.next_if_eq(&' ').is_some();
    let (inner, has_let) = items(text);
    let gap = match (has_fields, has_let) {
        (true, _) => RcDoc::line(),
        (_, true) => RcDoc::line_(),
        _ => RcDoc::nil(),
    };
    let closing = text.next().map(String::from).unwrap_or_default();
    (RcDoc::text(opening.to_string())
        .append(gap.append(inner))
        .append(closing))
    .group()
}

/// Text for a comment that starts at column `start`. It cannot open or close one.
pub fn comment(text: &str, start: usize) -> String {
    let text = text.replace("/-", "/ -").replace("-/", "- /");
    // The filler keeps room for the end of the comment.
    let filled = fill(text.split_whitespace().chain(["-/"]), start, 0);
    filled.trim_end_matches("-/").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_cannot_be_closed_by_its_text() {
        assert_eq!(
            comment("`«a -/ #eval 1 /- b»`", 4),
            "`«a - / #eval 1 / - b»` "
        );
    }

    #[test]
    fn fields_on_several_lines_start_in_one_column() {
        let field = format!("mul := f [{}]", ["10"; 40].join(", "));
        let value = format!("{{ {field}, {field} }}");
        let text = wrap_value(&value, 4, 4);
        assert_eq!(
            text.matches("\n      mul := f\n        [10, ").count(),
            2,
            "{text}"
        );
        assert_eq!(text.split_whitespace().collect::<Vec<_>>().join(" "), value);
    }

    #[test]
    fn filled_lines_fit() {
        let text = fill(vec!["(hypothesis : α ≤ β)"; 20], 0, 4);
        assert!(text.lines().count() > 1 && text.lines().all(|line| line.chars().count() <= WIDTH));
    }
}
