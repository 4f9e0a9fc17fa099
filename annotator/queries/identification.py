"""What the latest L1 identification made of each essay."""

import json

from annotator.models import Job, JobFile, Project

PREDICTIONS_FILE = "predictions_by_key.json"


def predicted_l1s(project: Project) -> dict[int, str]:
    """By essay pk. Each comes from a classifier that saw nothing by that essay's writer."""
    files = JobFile.objects.filter(
        job__project=project, job__kind="identification", job__status=Job.Status.DONE, name=PREDICTIONS_FILE
    )
    latest = files.order_by("job").last()
    return {int(pk): l1 for pk, l1 in json.loads(latest.read()).items()} if latest else {}
