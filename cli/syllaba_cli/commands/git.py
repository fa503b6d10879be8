from pathlib import Path
from typing import Annotated

import typer

from syllaba.errors import Rejected
from syllaba_cli.invocation import Answer, CourseArgument, JsonOption, caller, open_course, report
from syllaba_cli.views.relinking import show_relinked
from syllaba_cli.views.terminal import plain, say

git = typer.Typer(help="Have git merge the course by element and field.", no_args_is_help=True)


@git.command()
def install(course: CourseArgument = None, as_json: JsonOption = False) -> None:
    """Write .gitattributes, and add Syllaba's merge driver to this repository. Run it in each clone."""
    from syllaba_cli.connecting import git_setup

    def show(answer: Answer) -> None:
        say("In this clone, git now merges the course by element and field.")
        if answer["attributes"] != "unchanged":
            say(f"Commit {git_setup.ATTRIBUTES}, and have each colleague run `syllaba git install` too.")

    with open_course(course) as opened:
        git_setup.put_driver(opened.root)
        report({"ok": True, "attributes": git_setup.put_attributes(opened.root)}, show)


@git.command()
def settle(course: CourseArgument = None, as_json: JsonOption = False) -> None:
    """After a pull, merge what spans files and follow renames. Exits with 1 if it marks a conflict."""
    from syllaba_cli.connecting.git_settling import settle_merges

    def show(answer: Answer) -> None:
        for note in answer["notes"]:
            say(plain(note))
        for path in dict.fromkeys((*answer["files"], *answer["conflicts"])):
            say(f"  {'conflict' if path in answer['conflicts'] else 'merged  '}  {plain(path)}")
        # That batch lacks the merged files, so undoing it would take back only a part of this.
        show_relinked(answer["relinked"] | {"batch": None})
        for reason in answer["unsettled"]:
            say(f"Not settled: {plain(reason)}")
        if len(answer["conflicts"]) > 1:
            say("Where files are marked for one element, keep the same side in each.")
        if answer["conflicts"]:
            say("Keep one side of each conflict, delete a file that this leaves empty, and run this again.")
        elif answer["files"] or answer["relinked"]["batch"]:
            say("Add the changed files to git.")
        elif not answer["unsettled"]:
            say("Nothing is left to settle.")

    with open_course(course) as opened:
        answer = settle_merges(opened.root)
        relinked = opened.run("syllaba_relink", {"after_merge": True}, caller(), whole=True)
        report(answer | {"relinked": relinked}, show)
    if answer["conflicts"] or answer["unsettled"]:
        raise typer.Exit(1)


@git.command()
def merge(
    base: Annotated[Path, typer.Argument(metavar="BASE", help="The version that both sides began with.")],
    ours: Annotated[Path, typer.Argument(metavar="OURS", help="Our version. It gets the result.")],
    theirs: Annotated[Path, typer.Argument(metavar="THEIRS", help="Their version.")],
    path: Annotated[str, typer.Argument(metavar="PATH", help="The file's path in the repository.")],
) -> None:
    """Merge one file. Git runs this; it exits with 3 once it has marked a conflict."""
    from syllaba.course.diagnostics import Diagnostic
    from syllaba.course.jsontext import Unreadable
    from syllaba.merging.files import merge_file
    from syllaba.unjournaled import read_bytes, write_bytes
    from syllaba_cli.connecting.git_setup import CONFLICTED

    versions = []
    for file in (base, ours, theirs):
        if (content := read_bytes(file)) is None:
            raise Rejected("missing-file", f"{file} does not exist.", "Give three versions of one file.")
        versions.append(content)
    try:
        merged = merge_file(path, *versions)
    except Unreadable as problem:
        message = f"A version of {Diagnostic.of_file(path, problem).message}"
        raise Rejected(problem.code, message, "Git merges this file by lines.") from None
    write_bytes(ours, merged.content)
    if merged.conflicted:
        raise typer.Exit(CONFLICTED)
