#[path = "../../editor/tests/editor/folder.rs"]
mod shared;

use mien_app::examples::Example;
pub use shared::*;

impl Folder {
    pub fn of(example: &str) -> Self {
        let folder = Self::empty();
        Example::named(example).expect("an example").create_in(&folder.project()).expect("a new project");
        folder
    }
}
