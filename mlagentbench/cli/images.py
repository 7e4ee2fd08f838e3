"""mlagentbench images"""

from typing import Annotated

import typer

from mlagentbench.cli import options

app = typer.Typer(help="Work with sandbox images.", no_args_is_help=True)


@app.command()
def build(
    name: Annotated[str, typer.Argument(metavar="[IMAGE]", show_default=False)] = "default",
    image: options.ImageName = None,
    sandbox: options.SandboxName = "auto",
) -> None:
    """Build an image and the tools now, so that no episode has to wait for them."""
    factory, name = options.make_factory({"sandbox": sandbox}), image or name
    print(f"{name} is ready for {factory.backend.name}, with digest {factory.base(name).key}")
