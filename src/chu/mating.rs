//! Checks and defences, as mating problems define them.
