import typer

agents = typer.Typer(help="Set a course up for coding agents.", no_args_is_help=True)
