//! Lays out Lean text in 100 columns.

use pretty::RcDoc;

pub const WIDTH: usize = 100;

fn width(text: &str) -> usize {
    text.chars().count()
}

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

/// Breaks a printed value after its commas. Later lines start at `indent`.
pub fn wrap_value(value: &str, start: usize, indent: usize) -> String {
    if value.contains(['"', '\'', '«']) {
        return value.into();
    }
    let items = value.split_inclusive(", ").map(str::trim_end);
    let pieces = items.flat_map(|item| match width(item) + indent.max(start) + 4 > WIDTH {
        true => item.split(' ').collect(),
        false => vec![item],
    });
    fill(pieces, start, indent)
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
    fn filled_lines_fit() {
        let text = fill(vec!["(hypothesis : α ≤ β)"; 20], 0, 4);
        assert!(text.lines().count() > 1 && text.lines().all(|line| width(line) <= WIDTH));
    }
}
