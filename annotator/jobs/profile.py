from collections import Counter

from analysis.profile import profile, profile_sections
from annotator.jobs.attempt import Attempt
from annotator.jobs.tool_steps import document, finish, note_textless_essays, reading
from annotator.language.documents import form_labels
from annotator.queries.corpus import form_counts, parsed_essays


def run(attempt: Attempt) -> None:
    project = attempt.job.project
    essays = parsed_essays(project, attempt.job.arguments["topic"])
    counts, labels = form_counts(project, essays), form_labels(project.scheme)
    names = project.scheme.by_id[project.scheme.outcome].level_names
    documents = [
        document(essay, Counter({name: counts[essay.pk][level] for level, name in names.items()}))
        for essay in reading(attempt, essays)
    ]
    attempt.progress(0, 0, "Comparing the groups")
    outcome = profile(documents, list(labels))
    note_textless_essays(project, outcome)
    finish(attempt, outcome, profile_sections(outcome, labels))
