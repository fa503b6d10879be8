from syllaba_cli.invocation import Answer
from syllaba_cli.views.terminal import plain, say


def show_relinked(answer: Answer) -> None:
    for each in answer["followed"]:
        say(f"References to {plain(each['was'])} now name {plain(each['id'])}.")
    for id in answer["keyed"]:
        say(f"{plain(id)} now has its key in its file, so every clone knows it.")
    for note in answer["notes"]:
        say(plain(note))
    if answer["batch"]:
        say(f"Done as {answer['batch']}. `syllaba undo {answer['batch']}` takes it back.")
