//! The compiler counts bytes. The protocol counts lines, and UTF-16 units within a line.

use capslc_compiler::sources::{SourceFile, Sources, Span};
use gen_lsp_types::{Position, Range};

pub fn position(file: &SourceFile, offset: usize) -> Position {
    let line = file.line_of(offset);
    let start = file.line_range(line).map_or(offset, |line| line.start);
    Position::new(line as u32, file.text()[start..offset].encode_utf16().count() as u32)
}

pub fn range(sources: &Sources, span: Span) -> Range {
    let file = &sources[span.file];
    Range::new(position(file, span.start as usize), position(file, span.end as usize))
}

/// A position past the end of its line, or of the file, means that end.
pub fn offset(file: &SourceFile, position: Position) -> usize {
    let Some(line) = file.line_range(position.line as usize) else { return file.text().len() };
    let text = file.text()[line.clone()].trim_end_matches(['\r', '\n']);
    let mut units = 0;
    let past = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > position.character as usize
    });
    line.start + past.map_or(text.len(), |(offset, _)| offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_and_positions_agree() {
        let file = SourceFile::new("a", "a\r\né🔑b\rc");
        for (at, line, character) in [(0, 0, 0), (3, 1, 0), (5, 1, 1), (9, 1, 3), (11, 2, 0), (12, 2, 1)] {
            assert_eq!(position(&file, at), Position::new(line, character));
            assert_eq!(offset(&file, Position::new(line, character)), at);
        }
        assert_eq!(offset(&file, Position::new(1, 2)), 5, "inside a character");
        assert_eq!(offset(&file, Position::new(0, 99)), 1);
        assert_eq!(offset(&file, Position::new(99, 0)), 12);
    }
}
