//! The system's allocator, but running out of memory is an error of the command rather than an abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

pub struct Refusing;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { refuse() } else { memory }
}

/// Allocates nothing. The lock is kept, so that only one thread reports.
#[cold]
fn refuse() -> ! {
    let mut out = std::io::stderr().lock();
    drop(out.write_all(
        b"error: out of memory: the system allows less than this run needs\n  \
        help: give `solve` a lower --memory; otherwise lower --threads, --iterations or --max-moves, or try a smaller board\n",
    ));
    std::process::exit(1)
}

// SAFETY: each call goes to `System` unchanged, and none unwinds.
unsafe impl GlobalAlloc for Refusing {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
