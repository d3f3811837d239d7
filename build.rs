//! Names the shared library.

use std::env;
use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    // The tests need it to find a C compiler.
    println!("cargo::rustc-env=PCGM_TARGET={}", env::var("TARGET")?);

    // Cargo would also hand these to the shared library of a crate that depends on this one.
    if option_env!("CARGO_PRIMARY_PACKAGE").is_some() {
        let arguments: &[&str] = match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
            "macos" => {
                link_beside_library("libpcgm.0.dylib", "libpcgm.dylib")?;
                &["-install_name,@rpath/libpcgm.0.dylib"]
            }
            "linux" | "freebsd" => {
                link_beside_library("libpcgm.so.0", "libpcgm.so")?;
                // A thread that has run Rust calls its clean-up when it ends, even after `dlclose`.
                &["-soname,libpcgm.so.0", "-z,nodelete"]
            }
            _ => &[],
        };
        for argument in arguments {
            println!("cargo::rustc-link-arg-cdylib=-Wl,{argument}");
        }
    }
    Ok(())
}

/// A program that is linked against cargo's file asks for the library by its versioned name.
fn link_beside_library(versioned: &str, library: &str) -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let build = out.ancestors().find(|folder| folder.ends_with("build"));
    let link = build.unwrap_or(&out).with_file_name(versioned);
    // The link may be there already, or the disk may have none, and the library is of use without.
    #[cfg(unix)]
    let _ = std::os::unix::fs::symlink(library, link);
    #[cfg(not(unix))]
    let _ = (library, link);
    Ok(())
}
