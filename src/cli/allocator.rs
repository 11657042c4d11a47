//! The command's allocator: the system's own, with a cap for marking and huge pages on Linux.
//!
//! The cap is counted here because no limit of the operating system's holds everywhere: macOS
//! does not apply one to mapped memory.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

/// The status of a process that has reached its cap.
const OUT_OF_MEMORY: i32 = 4;

/// About what the system spends on each block besides its contents.
const OVERHEAD: isize = 16;

static IS_CAPPED: AtomicBool = AtomicBool::new(false);
static BYTES_LEFT: AtomicIsize = AtomicIsize::new(0);

/// From now on, the process ends if it takes more than this many further bytes.
pub fn cap(bytes: usize) {
    BYTES_LEFT.store(bytes.min(isize::MAX as usize / 2) as isize, Relaxed);
    IS_CAPPED.store(true, Relaxed);
}

/// A negative count gives bytes back.
#[inline]
fn charge(bytes: isize) {
    if IS_CAPPED.load(Relaxed) && BYTES_LEFT.fetch_sub(bytes, Relaxed) < bytes {
        // A refusal would abort the process, which leaves a core file or opens a dialogue.
        IS_CAPPED.store(false, Relaxed);
        std::process::exit(OUT_OF_MEMORY);
    }
}

/// The heap, the stacks and the tables are large blocks that are read all over. In pages of 2 MB
/// they need far fewer page faults and address translations.
#[cfg(target_os = "linux")]
#[inline]
fn in_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    /// A smaller block would spend longer clearing a huge page than it saves.
    const LARGE: usize = 4 << 20;
    if size >= LARGE && !block.is_null() {
        // SAFETY: the block has just come from `malloc`, and this advice changes no contents.
        unsafe {
            // All of the block's pages: with advice on only some, it could not grow without a copy.
            let before = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let length = before + libc::malloc_usable_size(block.cast());
            libc::madvise(block.wrapping_sub(before).cast(), length, libc::MADV_HUGEPAGE);
        }
    }
    block
}

#[cfg(not(target_os = "linux"))]
fn in_huge_pages(block: *mut u8, _: usize) -> *mut u8 {
    block
}

/// The global allocator of the `hornbook` command.
pub struct Allocator;

// SAFETY: each request goes to `System` as it is, and so does each result.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        charge((layout.size() as isize).saturating_add(OVERHEAD));
        // SAFETY: the caller's promises are the ones that `System` asks for.
        in_huge_pages(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        charge((layout.size() as isize).saturating_add(OVERHEAD));
        // SAFETY: as in `alloc`.
        in_huge_pages(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        charge(size as isize - layout.size() as isize);
        // SAFETY: as in `alloc`.
        in_huge_pages(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        charge(-(layout.size() as isize) - OVERHEAD);
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}
