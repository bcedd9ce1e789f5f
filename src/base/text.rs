//! Turns the bytes of a file or a protocol line into text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Detection is far slower than decoding, so it looks this far past the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 1 << 16;

/// Reads UTF-8, Shift_JIS, EUC-JP, or UTF-16 with its byte-order mark, and drops any such mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample_end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    detector.feed(&bytes[..sample_end], sample_end == bytes.len());
    detector.guess(Some(b"jp"), Utf8Detection::Allow).decode(bytes).0
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_JP, SHIFT_JIS};

    use super::*;

    #[test]
    fn every_usual_encoding_reads_alike() {
        let text = "C:\\将棋\\評価関数\\獅子.nnue";
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let [shift_jis, euc] = [SHIFT_JIS, EUC_JP].map(|encoding| encoding.encode(text).0.to_vec());
        for bytes in [text.into(), format!("\u{feff}{text}").into(), shift_jis, euc, utf16] {
            assert_eq!(decode(&bytes), text);
        }
    }
}
