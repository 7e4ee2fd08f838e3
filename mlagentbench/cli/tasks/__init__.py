"""mlagentbench tasks: a file for each of its commands."""

import typer

from mlagentbench.cli.tasks import check, export, generate, import_, list_, prove, record, show

app = typer.Typer(help="Look at suites, check them, and make new ones.", no_args_is_help=True)
app.command("list")(list_.list_tasks)
app.command("show")(show.show_task)
app.command()(record.record)
app.command()(check.check)
app.command()(prove.prove)
app.command("import")(import_.import_tasks)
app.command()(generate.generate)
app.command()(export.export)
