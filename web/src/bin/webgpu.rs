use lemmascope_web as _;
fn main() {}
