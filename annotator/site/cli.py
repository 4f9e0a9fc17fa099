import pkgutil
from importlib import import_module
from typing import Any

import click

from analysis.errors import Refusal
from annotator.site import commands
lazy from annotator.faults import UNREACHABLE, fault_behind


def _modules() -> dict[str, str]:
    """By command name. A trailing underscore lets a module stand for a keyword such as `import`."""
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    return {name.rstrip("_").replace("_", "-"): f"{commands.__name__}.{name}" for name in names}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _modules().get(cmd_name)
        return import_module(module).command if module else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.message) from refusal
        except Exception as error:
            if fault := fault_behind(error):
                cause = f" PostgreSQL’s client said: {error}" if fault is UNREACHABLE else ""
                raise click.ClickException(fault.message + cause) from error
            if not isinstance(error, OSError):
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="npcoder")
def main() -> None:
    """Code noun phrases in learner essays and analyse article use with MuPDAR."""
