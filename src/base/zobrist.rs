//! Hash keys that can be made at compile time.

/// The `index`th output of SplitMix64.
pub const fn zobrist_key(index: u64) -> u64 {
    let mut bits = index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Spreads keys evenly over a table of `len` entries: the high word of their product.
#[inline(always)]
pub fn table_index(key: u64, len: usize) -> usize {
    if usize::BITS == 32 {
        // The same, without the library call that a wide product takes in WebAssembly.
        let carry = ((key & 0xffff_ffff) * len as u64) >> 32;
        return (((key >> 32) * len as u64 + carry) >> 32) as usize;
    }
    ((u128::from(key) * len as u128) >> 64) as usize
}
