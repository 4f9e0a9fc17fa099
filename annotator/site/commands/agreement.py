from pathlib import Path

import click
lazy import pandas as pd
lazy from pandas import DataFrame, Series

from analysis.errors import Refusal
from annotator.scheme import Field, Scheme, default_scheme
from annotator.scheme.definition import fold
lazy from analysis import agreement
lazy from analysis.agreement import KEY_COLUMNS
lazy from analysis.spreadsheets import Sheet, write_frame, write_xlsx
lazy from annotator.readers.coded import normalise_codes
lazy from annotator.readers.columns import coded_columns, rename
lazy from annotator.readers.tables import read_table

R_MISSING = "NA"


@click.command("agreement")
@click.argument("file", metavar="CODES", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .csv file, or an .xlsx file, which also has pairs, levels and confusions.",
)
@click.option("--resamples", default=2000, show_default=True, type=click.IntRange(0, 100_000))
@click.option("--seed", default=0, show_default=True, type=click.IntRange(0))
@click.option("--own-levels", is_flag=True, help="Compare levels as written, not as the scheme names them.")
def command(file: Path, output: Path, resamples: int, seed: int, own_levels: bool) -> None:
    """Measure how far coders agree.

    CODES has the columns np_id, essay_id and coder, then one column per field.
    """
    if output.exists() and file.exists() and output.samefile(file):
        raise Refusal(f"{output} holds the codes. Give the results another name.", code="would_overwrite")
    scheme = default_scheme()
    codes = _read_codes(file, scheme, own_levels=own_levels)
    fields = [column for column in codes.columns if column not in agreement.KEY_COLUMNS]
    if not fields:
        raise Refusal(
            f"{file.name} has no column of codes beside np_id, essay_id and coder.", code="no_fields"
        )
    by_rule = _levels_set_by_rule(codes, scheme)
    try:
        table = agreement.agreement_table(codes, fields, resamples=resamples, seed=seed, not_compared=by_rule)
    except Refusal as refusal:
        raise Refusal(f"{file.name}: {refusal.message}", code=refusal.code) from refusal

    if output.suffix.lower() == ".xlsx":
        sheets = {
            "Agreement": table,
            "Pairs": agreement.pair_table(
                codes, fields, resamples=resamples, seed=seed, not_compared=by_rule
            ),
            "Levels": agreement.level_table(codes, fields, not_compared=by_rule),
            "Confusions": agreement.confusion_table(codes, fields, not_compared=by_rule),
        }
        write_xlsx(output, [Sheet.from_frame(name, frame) for name, frame in sheets.items()])
    else:
        write_frame(output, table)
    click.echo(
        table[["field", "n", "percent", "alpha"]].to_string(index=False, na_rep="-", float_format="%.2f")
    )
    for note, noted in table[table.note != ""].groupby("note", sort=False):
        click.echo(f"{', '.join(noted.field)}: {note}")
    click.echo(f"Wrote {output}.")


def _read_codes(file: Path, scheme: Scheme, *, own_levels: bool) -> DataFrame:
    codes = read_table(file, expected=KEY_COLUMNS)
    keys = {name: coded_columns(scheme)[name] for name in KEY_COLUMNS}
    codes = codes.set_axis(rename(list(codes.columns), keys, file.name), axis="columns")
    columns = {}
    for name in codes.columns:
        cells, field = codes[name], scheme.field_spelled(name)
        if name in KEY_COLUMNS:
            columns[name] = cells
        elif field and not own_levels and _follows(cells, field):
            try:
                named = normalise_codes(codes[[name]], scheme, file.name)[field.name]
            except Refusal as refusal:
                advice = "If it is meant, add --own-levels."
                raise Refusal(f"{refusal.message} {advice}", code=refusal.code) from refusal
            columns[name if field.name in codes.columns else field.name] = named
            _mention_merged_levels(cells, field)
        else:
            columns[name] = cells.mask(cells.isin([R_MISSING]), "")
    return pd.DataFrame(columns)


def _follows(cells: Series, field: Field) -> bool:
    """Among the scheme's levels a stray one is a slip. A column mostly of others has levels of its own."""
    counts = cells.value_counts().drop(["", R_MISSING], errors="ignore")
    return 2 * sum(n for cell, n in counts.items() if field.level_spelled(str(cell))) > counts.sum()


def _mention_merged_levels(cells: Series, field: Field) -> None:
    fine = {fold(name) for level in field.levels for name in level.fine}
    if fine and not fine.isdisjoint(map(fold, cells.unique())):
        click.echo(
            f"{field.name}: fine levels are compared as the scheme’s {len(field.levels)}. "
            "Add --own-levels to compare them as written."
        )


def _levels_set_by_rule(codes: DataFrame, scheme: Scheme) -> dict[str, str]:
    """Nobody chose these, so sharing them is no agreement. Both names are spelled as in the file."""
    return {
        column: cell
        for rule in scheme.dependencies
        for column in codes.columns
        if (field := scheme.field_spelled(column)) and field.id == rule.field
        for cell in codes[column].unique()
        if (level := field.level_spelled(cell)) and level.id == rule.level
    }
