"""The options that `npcoder mupdar` and `npcoder run` share."""

from collections.abc import Callable

import click

from analysis.mupdar import EXTRAS, PRESETS


def _names(context: click.Context, option: click.Parameter, text: str | None) -> tuple[str, ...]:
    return tuple(name.strip() for name in (text or "").split(",") if name.strip())


def _levels(context: click.Context, option: click.Parameter, text: str | None) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in _names(context, option, text)]
    if not all(column.strip() and level.strip() for column, _, level in pairs):
        raise click.BadParameter("write each as COLUMN=LEVEL, such as number=plural.")
    return {column.strip(): level.strip() for column, _, level in pairs}


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `bundle`, and the rest as keywords for `Options`."""
    options = [
        click.option(
            "--predictors",
            metavar="COLUMN,COLUMN",
            callback=_names,
            help="[default: the fields of the coding scheme]",
        ),
        click.option(
            "--groups", metavar="VALUE,VALUE", callback=_names, help="The learner groups.  [default: all]"
        ),
        click.option(
            "--reference", metavar="VALUE", help="The group that sets the norm.  [default: the natives]"
        ),
        click.option(
            "--reference-levels",
            metavar="COLUMN=LEVEL,…",
            callback=_levels,
            help="The levels against which R2 sets the others.",
        ),
        click.option(
            "--preset",
            type=click.Choice(list(PRESETS), case_sensitive=False),
            default="default",
            help="thesis: unpenalised R1, folds by noun phrase, type III tests, equal-weight means.",
        ),
        click.option("--extras", metavar="NAME,NAME", callback=_names, help=f"Any of {', '.join(EXTRAS)}."),
        click.option("--course", metavar="COLUMN", help="Follow d′ and C over proficiency or any number."),
        click.option("--seed", type=click.IntRange(min=0), default=0, help="For the forests.  [default: 0]"),
        click.option("--bundle", is_flag=True, help="Also write bundle.zip, with the data and an R script."),
    ]
    for option in reversed(options):
        command = option(command)
    return command
