"""Which program a command line starts, without repeating any other part of it."""

import re

UNKNOWN = "unknown"

# Far enough for any real prefix of assignments, and it bounds the work on a huge here-document.
_READ_AT_MOST = 4096
_TOKEN = re.compile(
    r"""
      (?P<gap>       [ \t\r]+ | \\\r?\n | \#[^\n]* )
    | (?P<separator> && | \|\| | [;\n] )
    | (?P<word>      (?: \\. | '[^']*' | "(?:\\.|\$\([^()"]*\)|\$(?!\()|[^"\\`$])*" | `[^`\\]*`
                       | \$\([^()'"\\]*\) | \$\{[^{}'"\\]*\} | \$(?![({]) | [^\s;&|<>()'"\\`$] )++
                     (?![('"`$]) )
    """,
    re.VERBOSE | re.DOTALL,
)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_NAME = re.compile(r"\w[\w.+-]{0,63}")
_PREPARATIONS = {"cd", "pushd", "export", "set"}
_WRAPPERS = {"env", "exec", "nohup", "sudo", "time"}
_SHELLS = {"sh", "bash", "zsh", "dash"}


def program_of(command: str) -> str:
    """`cd x && A=1 /usr/bin/node b.js` gives `node`.

    Whatever cannot be read for certain gives `unknown`, because a wrong guess would store an argument.
    """
    preparation = UNKNOWN
    for words in _simple_commands(command[:_READ_AT_MOST].lstrip("( \t\n")):
        program = _program(words)
        if program in _PREPARATIONS:
            preparation = program
        elif program:
            return program
    return preparation


def _simple_commands(line: str) -> list[list[str]]:
    """The words of each command, up to the first syntax that this does not follow."""
    commands: list[list[str]] = [[]]
    position = 0
    while token := _TOKEN.match(line, position):
        position = token.end()
        if token.lastgroup == "separator":
            commands.append([])
        elif token.lastgroup == "word" and position < _READ_AT_MOST:
            commands[-1].append(token.group())
    return commands


def _program(words: list[str]) -> str | None:
    wrapper = None
    for index, word in enumerate(words):
        if _ASSIGNMENT.match(word.lstrip("'\"")):
            continue
        name = re.split(r"[/\\]", word.strip("'\""))[-1].removesuffix(".exe")
        if word.startswith("-") or not _NAME.fullmatch(name):
            return wrapper or UNKNOWN
        if name in _WRAPPERS:
            wrapper = name
            continue
        option, script = [*words[index + 1 : index + 3], "", ""][:2]
        if name in _SHELLS and re.fullmatch(r"-[a-z]*c", option):
            inner = program_of(script[1:-1] if script.startswith(("'", '"')) else script)
            return name if inner == UNKNOWN else inner
        return name
    return wrapper
