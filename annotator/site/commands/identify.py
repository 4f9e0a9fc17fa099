from pathlib import Path

import click

from analysis.errors import Refusal
from annotator.site import essay_files as shared
lazy from analysis.identification import identification_sections, identify, split_words
lazy from annotator.language.documents import NOT_ENGLISH, looks_english, tokens_of
lazy from annotator.readers.groups import language_name


@click.command("identify")
@shared.essay_files
@shared.output_folder
@click.option("--test", type=shared.ESSAY_FILE, help="Essays to predict. Their l1 may be empty.")
@click.option("--l1", "l1s", metavar="NAME,NAME", help="Learn only these first languages.")
@click.option(
    "--pos/--no-pos",
    default=None,
    help="Use parts of speech, which need the English model.  [default: if the texts look English]",
)
def command(
    files: tuple[Path, ...], output: Path, test: Path | None, l1s: str | None, pos: bool | None
) -> None:
    """Learn to tell writers' first languages from their texts, validated by writer."""
    essays = shared.distinct_essays(files)
    if l1s:
        wanted = {language_name(name) for name in l1s.split(",")} - {""}
        if absent := sorted(wanted - {essay.l1 for essay in essays}):
            raise Refusal(f"{shared.names_of(files)}: no essay has the L1 {absent[0]}.", code="unknown_l1")
        essays = [essay for essay in essays if essay.l1 in wanted]
    everything = [*essays, *(shared.distinct_essays([test]) if test else [])]
    texts = [essay.text for essay in everything]
    tagged = looks_english(texts) if pos is None else pos
    tokens = (
        (tokens_of(found.parse) for found in shared.extractions(texts)) if tagged else map(split_words, texts)
    )
    documents = [shared.document(essay, each) for each, essay in zip(tokens, everything, strict=True)]
    with shared.refusals_naming(files):
        outcome = identify(documents[: len(essays)], documents[len(essays) :])
    if pos is None and not tagged:
        outcome.notes.append(NOT_ENGLISH)
    shared.refuse_to_replace(
        [*files, *filter(None, [test])], (output / f"{name}.csv" for name in outcome.tables)
    )
    outcome.save(
        output, identification_sections(outcome), title=f"L1 identification: {shared.names_of(files)}"
    )
    shared.say(outcome)
    click.echo(f"Wrote {output / 'report.html'}.")
