"""Run as a process on a site's own database: evaluates one expression a line, and answers in JSON."""

# ruff: noqa: E402, F401
import hashlib
import json
import sys
import traceback
from pathlib import Path

from annotator.site.boot import boot

boot()

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import close_old_connections, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

from annotator import models
from annotator.actions import datasets, imports, jobs, projects, runs
from annotator.demo.build import sample_essays
from tests.support import study


def project():
    return models.Project.objects.first() or projects.create_project("Study", lead=None)


def session(name, role=models.Role.LEAD):
    user = User.objects.create_user(name)
    models.Membership.objects.create(project=project(), user=user, role=role)
    (client := Client()).force_login(user)
    return client.session.session_key


def phrases(count):
    return [phrase.key for phrase in study.targets(study.add_essay(project(), "I saw [a dog]. " * count))]


def start(kind, *, lose_message=False, **arguments):
    if lose_message:
        return models.Job.objects.create(project=project(), kind=kind, arguments=arguments).pk
    return jobs.create_job(project(), kind, title="A test’s job", by=None, arguments=arguments).pk


def sample_table(path, copies):
    """The sample essays several times over, under ids that begin with the number of the copy."""
    name = Path(path).stem
    rows = [
        essay | {column: f"{copy}-{name}-{essay[column]}" for column in ("essay_id", "writer_id")}
        for copy in range(copies)
        for essay in sample_essays()
    ]
    return study.write_rows(Path(path), rows)


def start_import(path):
    with transaction.atomic():
        job = imports.start_local_import(project(), [Path(path)])
        models.Job.objects.filter(pk=job.pk).update(in_command=False)
    jobs.nudge_worker(job)
    return job.pk


def start_run():
    return runs.start_run(datasets.freeze_dataset(project(), by=None, with_suggestions=True), by=None).job.pk


def checksums():
    """Read through the models, so that a comparison does not rest on a backup's own encoding."""
    found = {}
    for model in apps.get_models(include_auto_created=True):
        rows = json.dumps(list(model._base_manager.order_by("pk").values()), sort_keys=True, default=repr)
        found[model._meta.label] = hashlib.sha256(rows.encode()).hexdigest()
    return found


if __name__ == "__main__":
    for line in sys.stdin:
        close_old_connections()
        try:
            answer = {"value": eval(line, vars(models) | globals())}
        except Exception:
            answer = {"error": traceback.format_exc()}
        print(json.dumps(answer, default=str), flush=True)
