//! The calling thread's part in a staged copy: it alone talks to the driver, and packs pieces like
//! any worker while it has nothing to say.

use crate::far_side::FarSide;
use crate::host::{Direction, HOST_FAILED};
use crate::idling::Idler;
use crate::job::Job;
use crate::lane::Lane;
use crate::status::Outcome;

/// One DMA that runs and one that waits keep the bus busy.
const ENOUGH_IN_FLIGHT: usize = 2;

/// Moves every chunk of a job through its slots. No DMA is in flight when this returns.
///
/// # Safety
/// The far side's memory is valid.
pub(crate) unsafe fn run(job: &Job, far: &FarSide, lane: &mut Lane) -> Outcome {
    let mut pipeline = Pipeline {
        job,
        far,
        lane,
        queued: 0,
        landed: 0,
    };
    let moved = match far.direction {
        Direction::Upload => pipeline.upload(),
        Direction::Download => pipeline.download(),
    };
    let drained = lane.drain();
    moved.and(drained)
}

/// Moves the one chunk of a job whose slot is the far side itself.
pub(crate) fn run_in_place(job: &Job) -> Outcome {
    job.open(1);
    drive(job, || {
        Ok(if job.is_moved(0) {
            Step::Done
        } else {
            Step::Waiting
        })
    })
}

enum Step {
    Advanced,
    Waiting,
    Done,
}

fn drive(job: &Job, mut step: impl FnMut() -> Outcome<Step>) -> Outcome {
    let mut idler = Idler::default();
    loop {
        let step = step()?;
        if job.has_failed() {
            return Err(HOST_FAILED);
        }
        match step {
            Step::Done => return Ok(()),
            Step::Waiting if !job.move_one_piece(&mut idler) => idler.pause(),
            _ => idler.reset(),
        }
    }
}

struct Pipeline<'a> {
    job: &'a Job,
    far: &'a FarSide,
    lane: &'a mut Lane,
    /// The chunks whose DMA has been queued.
    queued: usize,
    /// The chunks whose DMA is known to be done.
    landed: usize,
}

impl Pipeline<'_> {
    /// While the bus is busy, packed chunks gather into one DMA. So the first DMAs are small and
    /// start early, and the later ones are large.
    fn upload(&mut self) -> Outcome {
        let job = self.job;
        let (count, slots) = (job.chunks.count(), job.slot_count());
        job.open(slots);
        drive(job, || {
            if self.queued == count {
                return Ok(Step::Done);
            }
            let most = job.neighbours(self.queued);
            let chunks = self.queued..self.queued + most;
            let packed = chunks.take_while(|&chunk| job.is_moved(chunk)).count();
            let needs_news = packed > 0 || self.landed + slots < count;
            // The failure flag is read second: a chunk with a failed piece must not be sent.
            if self.is_due(packed, most) && !job.has_failed() {
                self.queue(packed)?;
            } else if needs_news && self.land_next()? {
                job.open(self.landed + slots);
            } else {
                return Ok(Step::Waiting);
            }
            Ok(Step::Advanced)
        })
    }

    /// The DMAs grow and then shrink again, so that unpacking starts early and ends soon.
    fn download(&mut self) -> Outcome {
        let job = self.job;
        let (count, slots) = (job.chunks.count(), job.slot_count());
        let mut unpacked = 0;
        drive(job, || {
            while unpacked < self.landed && job.is_moved(unpacked) {
                unpacked += 1;
            }
            if unpacked == count {
                return Ok(Step::Done);
            }
            let mut step = Step::Waiting;
            if self.queued < count {
                let ramp = self.queued.min((count - self.queued) / 4).max(1);
                let most = job.neighbours(self.queued).min(ramp);
                let free = most.min(unpacked + slots - self.queued);
                if self.is_due(free, most) {
                    self.queue(free)?;
                    step = Step::Advanced;
                }
            }
            if self.land_next()? {
                job.open(self.landed);
                step = Step::Advanced;
            }
            Ok(step)
        })
    }

    /// Whether to queue the chunks that are ready, or to wait for the most that one DMA can take.
    fn is_due(&self, ready: usize, most: usize) -> bool {
        ready == most || (ready > 0 && self.lane.marks_ahead() < ENOUGH_IN_FLIGHT)
    }

    /// Queues the next chunks, which are neighbours, as one DMA.
    fn queue(&mut self, chunks: usize) -> Outcome {
        let joined = self.job.chunks.joined(self.queued, chunks);
        let copy = self.far.describe(joined, self.job.memory_of(self.queued));
        // SAFETY: `run` drains the lane before the slots or the far side can go away.
        unsafe { self.lane.enqueue(&copy)? };
        self.queued += chunks;
        let ends_upload =
            self.far.direction == Direction::Upload && self.queued == self.job.chunks.count();
        if ends_upload {
            return Ok(());
        }
        self.lane.mark(self.queued)
    }

    /// Whether the oldest DMA in flight is done.
    fn land_next(&mut self) -> Outcome<bool> {
        let reached = self.lane.pass_mark()?;
        self.landed = reached.unwrap_or(self.landed);
        Ok(reached.is_some())
    }
}
