#![no_main]

use reqlens::document::markdown::MarkdownReader;

// Short pages, so that a short input has several.
libfuzzer_sys::fuzz_target!(|source: &str| {
    reqlens_fuzz::read_and_retag(|| Box::new(MarkdownReader::with_page_size(16)), source);
});
