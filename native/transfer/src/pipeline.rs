//! The calling thread's part in a staged copy: it alone talks to the driver, and packs pieces like
//! any worker while it has nothing to say.

use crate::far_side::FarSide;
use crate::host::{Direction, HOST_FAILED};
use crate::job::Job;
use crate::lane::Lane;
use crate::status::Outcome;
use crate::workers::Backoff;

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
    let mut backoff = Backoff::default();
    loop {
        let step = step()?;
        if job.has_failed() {
            return Err(HOST_FAILED);
        }
        match step {
            Step::Done => return Ok(()),
            Step::Waiting if !job.move_one_piece() => backoff.pause(),
            _ => backoff = Backoff::default(),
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
    fn upload(&mut self) -> Outcome {
        let job = self.job;
        let (count, slots) = (job.chunks.count(), job.slot_count());
        job.open(slots);
        drive(job, || {
            if self.queued == count {
                return Ok(Step::Done);
            }
            // The failure flag is read second: a chunk with a failed piece must not be sent.
            if job.is_moved(self.queued) && !job.has_failed() {
                let slot_is_reused = self.queued + slots < count;
                self.queue_next(slot_is_reused)?;
            } else if self.landed + slots < count && self.land_next()? {
                job.open(self.landed + slots);
            } else {
                return Ok(Step::Waiting);
            }
            Ok(Step::Advanced)
        })
    }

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
            if self.queued < count.min(unpacked + slots) {
                self.queue_next(true)?;
                step = Step::Advanced;
            }
            if self.land_next()? {
                job.open(self.landed);
                step = Step::Advanced;
            }
            Ok(step)
        })
    }

    fn queue_next(&mut self, marked: bool) -> Outcome {
        let chunk = self.job.chunks.get(self.queued);
        let copy = self.far.describe(chunk, self.job.memory_of(self.queued));
        // SAFETY: `run` drains the lane before the slots or the far side can go away.
        unsafe { self.lane.enqueue(&copy)? };
        if marked {
            self.lane.mark(self.queued % self.job.slot_count())?;
        }
        self.queued += 1;
        Ok(())
    }

    /// Whether the oldest DMA in flight is done.
    fn land_next(&mut self) -> Outcome<bool> {
        let mark = self.landed % self.job.slot_count();
        let has_landed = self.landed < self.queued && self.lane.has_reached(mark)?;
        self.landed += usize::from(has_landed);
        Ok(has_landed)
    }
}
