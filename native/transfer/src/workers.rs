//! Where worker threads find the running copies. Workers never call the driver.

use crate::job::Job;
use crate::status::lock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How long an idle worker looks for more work. Waking it again would take a tenth of this.
const LINGER: Duration = Duration::from_micros(500);

/// The running jobs that want help.
static POSTED: Mutex<Vec<Arc<Job>>> = Mutex::new(Vec::new());

/// Changes with `POSTED`, so that workers need not take the lock to look.
static EDITION: AtomicUsize = AtomicUsize::new(0);

/// Lends the calling thread to the running copies, until there has been none for a moment.
pub fn serve() {
    let mut jobs: Vec<Arc<Job>> = Vec::new();
    let mut seen_edition = None;
    let mut idle_since = Instant::now();
    let mut backoff = Backoff::default();
    loop {
        let edition = Some(EDITION.load(Acquire));
        if edition != seen_edition {
            // Never sleep on the lock: all the workers arrive here at once.
            let Ok(posted) = POSTED.try_lock() else {
                backoff.pause();
                continue;
            };
            jobs = posted.clone();
            seen_edition = edition;
            idle_since = Instant::now();
        }
        if jobs.iter().filter(|job| job.move_one_piece()).count() > 0 {
            backoff = Backoff::default();
        } else if jobs.is_empty() && idle_since.elapsed() > LINGER {
            return;
        } else {
            backoff.pause();
        }
    }
}

/// Waiting that answers at once, yet gives way to other threads when the wait is not a short one.
#[derive(Default)]
pub(crate) struct Backoff {
    since: Option<Instant>,
}

impl Backoff {
    /// About one chunk's DMA. On a busy machine, yielding costs a whole time slice.
    const SPIN: Duration = Duration::from_micros(100);

    pub fn pause(&mut self) {
        if self.since.get_or_insert_with(Instant::now).elapsed() < Self::SPIN {
            std::hint::spin_loop();
        } else {
            std::thread::yield_now();
        }
    }
}

/// A job on offer to the workers. Once this is dropped, no thread touches its memory.
pub(crate) struct Posting(Arc<Job>);

impl Posting {
    /// Posts a job. Workers and the callers of all running copies share `threads` cores.
    pub fn new(job: Job, threads: usize) -> Self {
        let posting = Self(Arc::new(job));
        if posting.0.plan.workers > 0 {
            let mut posted = lock(&POSTED);
            posted.push(Arc::clone(&posting.0));
            let wanted: usize = posted.iter().map(|job| job.plan.workers).sum();
            let spare_cores = threads.saturating_sub(posted.len());
            drop(posted);
            EDITION.fetch_add(1, Release);
            posting.0.host.request_workers(wanted.min(spare_cores));
        }
        posting
    }

    pub fn job(&self) -> &Job {
        &self.0
    }
}

impl Drop for Posting {
    fn drop(&mut self) {
        self.0.close();
        lock(&POSTED).retain(|job| !Arc::ptr_eq(job, &self.0));
        EDITION.fetch_add(1, Release);
    }
}
