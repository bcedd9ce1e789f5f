//! Picks an instruction set at run time.
//!
//! Hot code is generic over an [`Isa`] token and marked `#[inline(always)]`, because a function
//! that is not inlined does not inherit its caller's CPU features. Where it must recurse or stay
//! out of line, it wraps its body in [`Isa::enter`]. Holding a token proves that the CPU has the
//! instructions, which is what makes the vector kernels safe to call.
#![allow(unsafe_code)]

use std::fmt;
use std::sync::atomic::{AtomicU8, Ordering};

/// The instruction sets that the hot code is compiled for, slowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InstructionSet {
    /// What every CPU of the target has.
    Plain,
    /// NEON on ARM, or SIMD128 in WebAssembly.
    Simd128,
    /// POPCNT and SSE4.2.
    Popcnt,
    /// AVX2 with BMI2.
    Avx2,
    /// AVX-512 with VBMI2.
    Avx512,
}

static CEILING: AtomicU8 = AtomicU8::new(InstructionSet::Avx512 as u8);

impl InstructionSet {
    pub const ALL: [Self; 5] = [Self::Plain, Self::Simd128, Self::Popcnt, Self::Avx2, Self::Avx512];

    /// A build for a particular CPU needs no copies of the hot code for lesser ones.
    pub const LOWEST_BUILT: Self = cfg_select! {
        target_feature = "avx512vbmi2" => Self::Avx512,
        any(target_feature = "neon", target_feature = "simd128") => Self::Simd128,
        _ => Self::Plain,
    };

    /// Whether this build can run at this set on this CPU.
    pub fn is_available(self) -> bool {
        self >= Self::LOWEST_BUILT
            && match self {
                Self::Plain => true,
                Self::Simd128 => Self::LOWEST_BUILT == Self::Simd128,
                Self::Popcnt => Popcnt::detect().is_some(),
                Self::Avx2 => Avx2::detect().is_some(),
                Self::Avx512 => Avx512::detect().is_some(),
            }
    }

    /// Keeps the whole process at or below this set.
    pub fn make_ceiling(self) {
        CEILING.store(self as u8, Ordering::Relaxed);
    }

    /// The set that [`dispatch`] uses.
    pub fn current() -> Self {
        let ceiling = CEILING.load(Ordering::Relaxed);
        let usable = |set: &Self| *set as u8 <= ceiling && set.is_available();
        Self::ALL.into_iter().rev().find(usable).unwrap_or(Self::LOWEST_BUILT)
    }

    pub const fn name(self) -> &'static str {
        ["plain", "simd128", "popcnt", "avx2", "avx512"][self as usize]
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

mod sealed {
    /// Kernels trust a token's `SET`, so only this file may make a type one.
    pub trait Sealed {}
}

/// Proof that the CPU has an instruction set.
pub trait Isa: sealed::Sealed + Copy + Send + Sync + 'static {
    /// Kernels may use the instructions of this set and of those below it.
    const SET: InstructionSet;

    /// Calls `work`, which must be `#[inline(always)]`, in a function compiled for this set.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;
}

/// The token that is always at hand. Kernels answer it with their safe twins.
#[derive(Clone, Copy, Debug)]
pub struct Plain;

impl sealed::Sealed for Plain {}

/// Runs a closure in a function of its own. As a trait method, that function is compiled in the
/// closure's module and not in this one, which lets the hot code build in parallel.
trait RunPlain<R>: FnOnce() -> R + Sized {
    fn run_plain(self) -> R;
}

impl<R, F: FnOnce() -> R> RunPlain<R> for F {
    #[inline(never)]
    fn run_plain(self) -> R {
        self()
    }
}

impl Isa for Plain {
    const SET: InstructionSet = InstructionSet::Plain;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work.run_plain()
    }
}

/// The token of the 128-bit kernels. A build either has their instructions or lacks them, so it
/// needs no proof. They are written once, with the `wide` crate.
#[derive(Clone, Copy, Debug)]
pub struct Simd128;

impl sealed::Sealed for Simd128 {}

impl Isa for Simd128 {
    const SET: InstructionSet = InstructionSet::Simd128;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work.run_plain()
    }
}

macro_rules! x86_token {
    ($name:ident: $($feature:tt)+) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            pub fn detect() -> Option<Self> {
                #[cfg(target_arch = "x86_64")]
                if $(std::arch::is_x86_feature_detected!($feature))&&+ {
                    return Some(Self(()));
                }
                None
            }
        }

        impl sealed::Sealed for $name {}

        impl Isa for $name {
            const SET: InstructionSet = InstructionSet::$name;

            #[inline(always)]
            fn enter<R>(self, work: impl FnOnce() -> R) -> R {
                /// As [`RunPlain`].
                trait Run<R>: FnOnce() -> R + Sized {
                    unsafe fn run(self) -> R;
                }
                impl<R, F: FnOnce() -> R> Run<R> for F {
                    #[inline(never)]
                    $(#[cfg_attr(target_arch = "x86_64", target_feature(enable = $feature))])+
                    unsafe fn run(self) -> R {
                        self()
                    }
                }
                // SAFETY: only `detect` makes this token, after finding each of these features.
                unsafe { work.run() }
            }
        }
    };
}

x86_token!(Popcnt: "popcnt" "sse4.2");
x86_token!(Avx2: "popcnt" "avx2" "fma" "bmi1" "bmi2" "lzcnt");
x86_token!(Avx512: "popcnt" "avx2" "fma" "bmi1" "bmi2" "lzcnt" "avx512f" "avx512bw" "avx512dq"
    "avx512vl" "avx512vbmi" "avx512vbmi2" "avx512vnni" "avx512vpopcntdq" "avx512bitalg" "gfni");

/// `dispatch!(isa => work)` evaluates `work` with the best token, compiled for its set.
/// `dispatch!(set, isa => work)` does so for an available set.
macro_rules! dispatch {
    ($isa:ident => $work:expr) => {
        $crate::base::isa::dispatch!($crate::base::isa::InstructionSet::current(), $isa => $work)
    };
    ($set:expr, $isa:ident => $work:expr) => {{
        use $crate::base::isa::{Avx2, Avx512, Isa, InstructionSet, Plain, Popcnt, Simd128};
        // The constant conditions keep unreachable copies of `work` from being compiled.
        const X86: bool = cfg!(target_arch = "x86_64");
        const LESSER: bool = matches!(InstructionSet::LOWEST_BUILT, InstructionSet::Plain);
        const SIMD128: bool = matches!(InstructionSet::LOWEST_BUILT, InstructionSet::Simd128);
        // This set has no kernels of its own, so a debug build saves time by using the plain copy.
        const POPCNT: bool = LESSER && !cfg!(debug_assertions);
        let set: InstructionSet = $set;
        if X86 && set == InstructionSet::Avx512 && let Some($isa) = Avx512::detect() {
            $isa.enter(#[inline(always)] || $work)
        } else if X86 && LESSER && set == InstructionSet::Avx2 && let Some($isa) = Avx2::detect() {
            $isa.enter(#[inline(always)] || $work)
        } else if X86 && POPCNT && set == InstructionSet::Popcnt && let Some($isa) = Popcnt::detect() {
            $isa.enter(#[inline(always)] || $work)
        } else if SIMD128 {
            let $isa = Simd128;
            $isa.enter(#[inline(always)] || $work)
        } else if LESSER {
            let $isa = Plain;
            $isa.enter(#[inline(always)] || $work)
        } else {
            panic!("this build was compiled for another CPU")
        }
    }};
}
pub(crate) use dispatch;

/// The sets that a test can compare with [`Plain`] on this CPU.
#[cfg(test)]
pub fn available_sets() -> impl Iterator<Item = InstructionSet> {
    InstructionSet::ALL.into_iter().filter(|set| set.is_available())
}
