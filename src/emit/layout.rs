//! Lays out Lean text in 100 columns.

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
    let (mut text, mut column) = (String::new(), start);
    for piece in pieces {
        let piece = piece.as_ref();
        let breaks = piece.contains('\n') || column + 1 + width(piece) > WIDTH;
        if !text.is_empty() {
            text += &if breaks {
                hang("\n", indent)
            } else {
                " ".into()
            };
            column = if breaks { indent } else { column + 1 };
        }
        text += &hang(piece, indent);
        column = if piece.contains('\n') {
            WIDTH
        } else {
            column + width(piece)
        };
    }
    text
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
