//! The elementary functions of floats.
//!
//! Those of Linux's C library nearly always give the nearest float. Those of WebAssembly and of
//! other systems are often one off, so there they come from a crate that rounds correctly. A
//! handout that is recorded on one computer then holds on another.

macro_rules! functions {
    ($($name:ident = $system:ident or $exact:ident ($($x:ident),+);)*) => {$(
        pub fn $name($($x: f64),+) -> f64 {
            #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
            return pxfm::$exact($($x),+);
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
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
