"""What a batch changed."""

from syllaba.operations.call import Reading
from syllaba.operations.declare import Answer, Paged, reads
from syllaba.operations.differences import describe_steps
from syllaba.operations.history import describe, visible_batch


class Diff(Paged):
    batch: str


@reads("syllaba_diff")
def diff(reading: Reading, request: Diff) -> Answer:
    """Show what a batch changed, element by element, with each value before and after."""
    batch = visible_batch(reading, request.batch)
    runs = reading.past.runs(reading.past.changes_of([batch.number]))
    found = (each for run in runs for each in describe_steps(run.steps, reading.past.blobs))
    return {"batch": describe(reading, batch), "differences": request.page(found)}
