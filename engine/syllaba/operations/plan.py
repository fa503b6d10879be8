"""The plan beside its versions and the course, and the two decisions about it that are a person's."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import Field

from syllaba.course import ids, paths
from syllaba.course.difference import State, difference
from syllaba.course.document import Document, Element, read_document
from syllaba.errors import Rejected
from syllaba.operations.call import Reading
from syllaba.operations.declare import Answer, Arguments, Paged, Words, reads, writes
from syllaba.operations.moments import stamp
from syllaba.operations.writing import Writing

if TYPE_CHECKING:
    from syllaba.course.plan_versions import PlanVersion, Record, Records


class Plan(Paged):
    against: str | int | None = Field(
        None, description='What to compare it with: "course", "approved", "latest" or a version\'s number.'
    )


@reads("syllaba_plan", whole_course=True)
def plan(reading: Reading, request: Plan) -> Answer:
    """Show the plan (audience, objectives, outline, duration) and whether it is approved, or diff it against
    a version or the course. Edit it with syllaba_update on the id "plan", and syllaba_add of an objective or
    topic. Only a person makes a version or records an approval."""
    from syllaba.course.plan_versions import Records, content_of

    course = reading.course
    records, content = Records(course), content_of(course.plan)
    same = records.saying(content)
    answer: Answer = {"status": records.status(content), "version": same and same.version}
    if records.problems:
        answer["diagnostics"] = [each.to_json() for each in records.problems]
    if request.against is None:
        reading.showed(course.plan.key, course.plan.fields)
        return answer | {
            "plan": course.plan.fields,
            "content": content,
            "versions": [_told(each) for each in records.versions.values()],
            "approvals": [_told(each) for each in records.approvals],
            "elements": _elements(reading, request),
        }
    if request.against == "course":
        from syllaba.course.plan_gaps import Comparison

        comparison = Comparison(course)
        return answer | {
            "estimated_minutes": comparison.estimated_minutes,
            "gaps": request.page(comparison.gaps()),
        }
    version = _version(records, request.against)
    return answer | {"against": version.version, "differences": request.page(_since(reading, version))}


def _told(record: "Record") -> Answer:
    return record.model_dump(exclude={"format", "plan"})


def _elements(reading: Reading, request: Plan) -> Iterator[Answer]:
    for each in request.page(reading.course.plan.walk()[1:]):
        reading.showed(each.key, each.fields)
        yield {"id": each.id, "type": each.kind.name} | each.fields


def _version(records: "Records", name: str | int) -> "PlanVersion":
    known = {str(number): each for number, each in records.versions.items()}
    hint = (
        f"The versions are: {', '.join(known)}." if known else "A person makes one: `syllaba plan version`."
    )
    if known:
        known["latest"] = records.versions[max(records.versions)]
    if records.approvals:
        known["approved"] = records.versions[records.approvals[-1].version]
    if (found := known.get(str(name).lower().removeprefix("v"))) is None:
        what = f"{name} version" if name in ("approved", "latest") else f"version {str(name)[:100]!r}"
        message = " ".join([f"The plan has no {what}.", *(each.message for each in records.problems[:3])])
        raise Rejected("unknown-version", message, hint)
    return found


def _since(reading: Reading, version: "PlanVersion") -> Iterator[Answer]:
    import orjson

    from syllaba.course.plan_versions import agreed
    from syllaba.operations.differences import describe_steps

    now = read_document(paths.PLAN_FILE, orjson.dumps(agreed(reading.course.plan)))
    for each in describe_steps(difference(_state(version.document()), _state(now)), reading.past.blobs):
        yield each | ({"element": ids.PLAN} if each["element"] == paths.PLAN_FILE else {})


def _state(document: Document) -> State:
    holders = {each.id: (each.key, each.kind.name) for each in document.root.walk()}
    return State([document], lambda names: [holders.get(id) for id in names])


class MakeVersion(Arguments):
    note: str = Field("", max_length=2000)


@writes("syllaba_plan_version", listed=False, person_only=True, whole_course=True)
def make_version(draft: Writing, request: MakeVersion) -> Answer:
    """Keep the plan as it is now under the next number. An unchanged plan keeps the number that it has."""
    from syllaba.course.plan_versions import Records

    return {"version": _current(draft, Records(draft), request.note).version}


def _current(draft: Writing, records: "Records", note: str = "") -> "PlanVersion":
    from syllaba.course.plan_versions import PlanVersion, agreed, content_of, version_path

    content = content_of(_sound(draft.plan))
    if (same := records.saying(content)) and same.version == max(records.versions):
        return same
    version = PlanVersion(
        version=records.next_number(),
        content=content,
        at=stamp(time.time()),
        author=draft.caller.author,
        note=note,
        plan=agreed(draft.plan),
    )
    draft.put_file(version_path(version.version), version.dump())
    return version


def _sound(plan: Element) -> Element:
    from syllaba.course.plan_versions import agreed
    from syllaba.course.validation import check_content

    if not agreed(plan):
        hint = "Write it first: ask your agent, or edit plan.json."
        raise Rejected("empty-plan", "The plan is empty.", hint)
    for found in (found for each in plan.walk() for found in check_content(each)):
        raise Rejected(found.code, f"In plan.json: {found.message}", found.fix)
    return plan


class Approve(Arguments):
    by: Words = Field(max_length=200, description="Who approved it.")
    version: int | None = Field(None, description="By default the plan as it is, which is made a version.")
    content: str | None = Field(None, description="As syllaba_plan gave it. Anything else is not approved.")
    note: str = Field("", max_length=2000)


@writes("syllaba_plan_approve", listed=False, person_only=True, whole_course=True)
def approve(draft: Writing, request: Approve) -> Answer:
    """Record that a client approved a version of the plan."""
    from syllaba.course.plan_versions import APPROVALS, Approval, Records, content_of

    records, by = Records(draft), request.by.strip()
    version = _current(draft, records) if request.version is None else _version(records, request.version)
    if request.content not in (None, version.content):
        hint = "Read it again, and record the approval if it still holds."
        raise Rejected("plan-changed", "The plan has changed since you looked at it.", hint)
    approval = Approval(
        version=version.version,
        content=version.content,
        at=stamp(time.time()),
        author=draft.caller.author,
        note=request.note,
        by=by,
    )
    if (version.version, by, request.note) not in ((e.version, e.by, e.note) for e in records.approvals):
        draft.put_file(f"{APPROVALS}{version.version}-{ids.made_id(by, 'client')}.json", approval.dump())
        records.approvals.append(approval)
    return {"version": version.version, "by": by, "status": records.status(content_of(draft.plan))}
