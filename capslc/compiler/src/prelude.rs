//! The syntax trees of `prelude.capsl`. `build.rs` parses it, since that takes longer than compiling a usual protocol.

use std::sync::LazyLock;

use crate::syntax::ast::Module;

pub static MODULES: LazyLock<Vec<Module>> = LazyLock::new(|| {
    postcard::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/prelude.bin"))).expect("build.rs wrote these types")
});

#[cfg(test)]
mod tests {
    use crate::sources::{FileId, PRELUDE};

    #[test]
    fn the_stored_trees_are_those_of_the_text() {
        assert_eq!(*super::MODULES, crate::syntax::parse(FileId::PRELUDE, PRELUDE).modules);
    }
}
