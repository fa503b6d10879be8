"""The guide, the skills and the manual."""

from copy import deepcopy

from pydantic import Field

from syllaba.errors import Rejected
from syllaba.operations.call import Surroundings
from syllaba.operations.declare import Answer, Arguments, general

_PIECE = 20_000


class Guide(Arguments):
    pass


@general("syllaba_agent_guide")
def agent_guide(surroundings: Surroundings, request: Guide) -> Answer:
    """How to work in Syllaba: the tools and the skill for each job, good habits, and which decisions are a
    person's."""
    from syllaba.operations.catalogue import offered
    from syllaba.teaching.guide import AGENT_GUIDE

    # An agent that is told of a tool will call it, and a chat would count that as a need.
    guide, given = deepcopy(AGENT_GUIDE), {each.name for each in offered(surroundings.caller)}
    for workflow in guide["workflows"]:
        workflow["tools"] = [name for name in workflow["tools"] if name in given]
    return guide | {"workflows": [each for each in guide["workflows"] if each["tools"]]}


class Docs(Arguments):
    query: str | None = Field(None, max_length=500, description="Words to search for, in English.")
    page: str | None = Field(
        None,
        max_length=200,
        description="Such as syllaba-questions or syllaba-questions/flaws. AGENTS.md has the author's rules.",
    )
    offset: int = Field(0, ge=0, le=10**9, description="The next_offset of the previous answer.")


@general("syllaba_docs", uses_course=True)
def docs(surroundings: Surroundings, request: Docs) -> Answer:
    """Read a skill (planning, screens, questions, interaction, design, reviewing, translating, narration,
    undoing) or a page of the manual, or search them for help. With no arguments it lists the pages."""
    from syllaba.teaching import agents_md
    from syllaba.teaching.search import consult

    if request.query and request.page:
        raise Rejected("invalid-arguments", "Both query and page are given.", "Give one of them.")
    if request.page == agents_md.FILE:
        if surroundings.root is None:
            hint = "Name one as course; syllaba_courses lists them."
            raise Rejected("course-required", f"Each course has its own {agents_md.FILE}.", hint)
        return {"page": agents_md.FILE, "text": agents_md.read_agents_md(surroundings.root)}
    answer = consult(request.query, request.page)
    if "text" in answer:
        text, end = answer["text"], request.offset + _PIECE
        answer["text"] = text[request.offset : end]
        if end < len(text):
            answer |= {"next_offset": end, "more": f"The page goes on: call again with offset {end}."}
    return answer
