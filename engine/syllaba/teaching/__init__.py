"""What Syllaba tells an agent: the guide, the skills, the manual, and a course's AGENTS.md."""

from syllaba.teaching.agents_md import read_agents_md
from syllaba.teaching.guide import AGENT_GUIDE
from syllaba.teaching.instructions import instructions
from syllaba.teaching.pages import Page, skill_page, skill_pages

__all__ = ["AGENT_GUIDE", "Page", "instructions", "read_agents_md", "skill_page", "skill_pages"]
