//! Panics: caught, in another thread, and at last for good.
use std::{panic, thread};

struct Guard(&'static str);

impl Drop for Guard {
    fn drop(&mut self) {
        println!("dropped {}", self.0);
    }
}

#[inline(never)]
fn element(items: &[u32], index: usize) -> u32 {
    let _guard = Guard("in element");
    items[index]
}

fn main() {
    let caught = panic::catch_unwind(|| element(&[1, 2, 3], 7));
    println!("caught: {}", caught.is_err());
    let worker = thread::Builder::new().name("worker".into()).spawn(|| element(&[], 0));
    println!("joined: {}", worker.unwrap().join().is_err());
    let _guard = Guard("in main");
    panic!("the end");
}
