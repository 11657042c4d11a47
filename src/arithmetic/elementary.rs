//! The elementary functions of floats.
//!
//! A system's own nearly always give the nearest float. Those that Rust brings to WebAssembly are
//! often one off, even for `exp(1)`, so there they come from a crate that rounds correctly.

macro_rules! functions {
    ($($name:ident = $system:ident or $exact:ident ($($x:ident),+);)*) => {$(
        pub fn $name($($x: f64),+) -> f64 {
            #[cfg(target_family = "wasm")]
            return pxfm::$exact($($x),+);
            #[cfg(not(target_family = "wasm"))]
            f64::$system($($x),+)
        }
    )*};
}

functions! {
    exp = exp or f_exp(x);
    log = ln or f_log(x);
    pow = powf or f_pow(x, y);
    sin = sin or f_sin(x);
    cos = cos or f_cos(x);
    tan = tan or f_tan(x);
    asin = asin or f_asin(x);
    acos = acos or f_acos(x);
    atan = atan or f_atan(x);
    atan2 = atan2 or f_atan2(y, x);
}
