#![no_main]

use reqlens::document::Format;

libfuzzer_sys::fuzz_target!(|source: &str| reqlens_fuzz::read_and_retag(|| Format::Reqif.reader(), source));
