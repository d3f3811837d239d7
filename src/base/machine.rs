//! The machine's memory. Crates that tell it need system libraries beyond Rust's own, which every
//! user of the static library would have to link.

/// What Linux can still give without killing a process.
#[cfg(target_os = "linux")]
pub fn memory() -> Option<f64> {
    let table = std::fs::read_to_string("/proc/meminfo").ok()?;
    let swap = number_after(&table, "SwapFree:").unwrap_or(0.0);
    Some(1024.0 * (number_after(&table, "MemAvailable:")? + swap))
}

/// All of it, as macOS compresses and pages out to make room.
#[cfg(all(unix, not(target_os = "linux")))]
#[allow(unsafe_code)]
pub fn memory() -> Option<f64> {
    let [pages, size] =
        [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    (pages > 0 && size > 0).then_some(pages as f64 * size as f64)
}

/// What Windows would still commit to this process.
#[cfg(windows)]
#[allow(unsafe_code)]
pub fn memory() -> Option<f64> {
    use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
    let length = size_of::<MEMORYSTATUSEX>() as u32;
    let mut status = MEMORYSTATUSEX { dwLength: length, ..Default::default() };
    let is_known = unsafe { GlobalMemoryStatusEx(&mut status) } != 0;
    is_known.then(|| status.ullAvailPageFile.max(status.ullAvailPhys) as f64)
}

#[cfg(not(any(unix, windows)))]
pub fn memory() -> Option<f64> {
    None
}

/// The number after `label` in one of Linux's tables.
pub fn number_after(text: &str, label: &str) -> Option<f64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// Asks for large pages under a big block. They are far quicker to fill, to walk by columns, and to
/// give back when a job is cancelled.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn prefer_large_pages<T>(block: &Vec<T>) {
    const LARGE_PAGE: usize = 1 << 21;
    let first = block.as_ptr().cast::<u8>();
    let skipped = first.align_offset(LARGE_PAGE);
    let pages = (block.capacity() * size_of::<T>()).saturating_sub(skipped) / LARGE_PAGE;
    if pages > 0 {
        // SAFETY: the pages lie inside the block, and this advice does not change their content.
        unsafe {
            libc::madvise(
                first.add(skipped).cast_mut().cast(),
                pages * LARGE_PAGE,
                libc::MADV_HUGEPAGE,
            )
        };
    }
}

#[cfg(not(target_os = "linux"))]
pub fn prefer_large_pages<T>(_: &Vec<T>) {}
