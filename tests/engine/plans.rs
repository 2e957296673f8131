//! What `plan` prints. `cargo insta review` shows how a change alters it.

use crate::common::Folder;

#[test]
fn plans_show_loops_bounds_and_what_is_not_compiled() {
    let folder = Folder::with(&[("Plans.lean", include_str!("plans/Plans.lean"))]);
    insta::assert_snapshot!(folder.oracle("plan Plans.lean").exits(0).stdout);
}
