//! Lookup tables that are built at compile time.

/// `table!(i in N => entry)` is `std::array::from_fn` for constants.
macro_rules! table {
    ($index:ident in $len:expr => $entry:expr) => {{
        let mut entries = [None; $len];
        let mut $index: usize = 0;
        while $index < $len {
            entries[$index] = Some($entry);
            $index += 1;
        }
        $crate::base::table::unwrap_all(&entries)
    }};
}

pub(crate) use table;

pub const fn unwrap_all<T: Copy, const N: usize>(entries: &[Option<T>; N]) -> [T; N] {
    let (mut values, mut i) = ([entries[0].unwrap(); N], 1);
    while i < N {
        values[i] = entries[i].unwrap();
        i += 1;
    }
    values
}
