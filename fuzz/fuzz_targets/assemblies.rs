//! See the module of the same name.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hidden_class_fuzz::assemblies::check(bytes));
