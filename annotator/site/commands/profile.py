from collections import Counter
from pathlib import Path

import click

from analysis.errors import Refusal
from annotator.site import essay_files as shared
lazy from analysis.profile import profile, profile_sections
lazy from annotator.language.documents import form_labels, looks_english, tokens_of
lazy from annotator.scheme import default_scheme


@click.command("profile")
@shared.essay_files
@shared.output_folder
@click.option("--topic", help="Describe only the essays on this topic.")
def command(files: tuple[Path, ...], output: Path, topic: str | None) -> None:
    """Describe essays by L1, level and topic, and warn if the groups are not comparable."""
    essays = shared.distinct_essays(files)
    if topic:
        essays = [essay for essay in essays if essay.topic.casefold() == topic.strip().casefold()]
        if not essays:
            raise Refusal(
                f"{shared.names_of(files)}: no essay has the topic “{topic}”.", code="unknown_topic"
            )
    scheme, texts = default_scheme(), [essay.text for essay in essays]
    documents = [
        shared.document(
            essay,
            tokens_of(found.parse),
            len(found.parse.sentences()),
            Counter(each.values[scheme.outcome] for each in found.candidates if each.is_target),
        )
        for found, essay in zip(shared.extractions(texts), essays, strict=True)
    ]
    labels = form_labels(scheme)
    outcome = profile(documents, list(labels))
    if not looks_english(texts):
        outcome.warnings.append(
            "The texts do not look English, so noun phrases, articles, tags and stop words will be wrong."
        )
    shared.refuse_to_replace(files, (output / f"{name}.csv" for name in outcome.tables))
    outcome.save(
        output, profile_sections(outcome, labels), title=f"Corpus profile: {topic or shared.names_of(files)}"
    )
    shared.say(outcome)
    click.echo(f"Wrote {output / 'report.html'}.")
