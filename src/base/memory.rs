//! Hints to the memory system. Neither changes any value, so each one's twin is doing nothing.
#![allow(unsafe_code)]

/// Starts loading a value into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    prefetch_at(std::slice::from_ref(value), 0);
}

/// The same for an entry of a table, without checking its bounds.
#[inline(always)]
pub fn prefetch_at<T>(table: &[T], index: usize) {
    let address = table.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address has no other effect.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every ARMv8 CPU has the instruction, and a prefetch of any address has no other effect.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Room for `len` values, or `None` if the memory cannot be had. A large table gets huge pages where
/// the system grants them, since random probes would otherwise miss the TLB each time.
pub fn reserve<T>(len: usize) -> Option<Vec<T>> {
    let mut table = Vec::<T>::new();
    table.try_reserve_exact(len).ok()?;
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = table.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let bytes = (len * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is empty or lies in the allocation, and the advice alters no contents.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
    Some(table)
}

/// The same, filled with default values.
pub fn table<T: Default>(len: usize) -> Option<Box<[T]>> {
    let mut table = reserve(len)?;
    table.resize_with(len, T::default);
    Some(table.into_boxed_slice())
}
