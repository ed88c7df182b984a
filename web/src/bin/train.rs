//! The bundle that can also train.

fn main() {
    lemmascope_web::report_panics();
}
