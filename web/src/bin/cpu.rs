//! The small bundle, which computes on the CPU.

fn main() {
    lemmascope_web::report_panics();
}
