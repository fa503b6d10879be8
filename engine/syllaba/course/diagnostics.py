"""What validation reports."""

from typing import Any, Literal, NamedTuple

from syllaba.course.document import Element
from syllaba.course.jsontext import Unreadable


class Diagnostic(NamedTuple):
    code: str
    severity: Literal["error", "warning"]
    message: str
    fix: str
    file: str
    element: Element | None = None
    subject: str = ""
    """The field or target concerned, which tells two diagnostics of one element apart."""
    line: int | None = None

    @classmethod
    def error(cls, element: Element, code: str, message: str, fix: str, subject: str = "") -> "Diagnostic":
        """The course is wrong, and is not built."""
        return cls(code, "error", message, fix, element.path, element, subject)

    @classmethod
    def warning(cls, element: Element, code: str, message: str, fix: str, subject: str = "") -> "Diagnostic":
        """The course works, and is unfinished or likely not what was meant."""
        return cls(code, "warning", message, fix, element.path, element, subject)

    @classmethod
    def of_file(cls, path: str, problem: Unreadable) -> "Diagnostic":
        where = f"{path}, line {problem.line}," if problem.line else path
        message = f"{where} cannot be read: {problem.reason}."
        return cls(problem.code, "error", message, problem.fix, path, line=problem.line)

    @property
    def identity(self) -> tuple[str, str, str]:
        """Equal for the same fault before and after a move or rename."""
        return self.code, self.element.key if self.element else self.file, self.subject

    def to_json(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            "file": self.file,
            **({"line": self.line} if self.line else {}),
            "element": self.element and self.element.address,
            "message": self.message,
            "fix": self.fix,
        }
