"""The API against its own OpenAPI description, with requests that schemathesis makes up."""

import io

import pytest
import schemathesis
from django.core.management import call_command
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.specs.openapi import checks

from annotator.actions.jobs import create_job
from annotator.actions.tokens import create_token
from tests.support.study import code, targets

# Not whether a request is accepted: the schema cannot say which levels a project has.
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_the_schema_is_valid_and_made_without_warnings():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())


def test_made_up_requests_get_the_answers_that_the_schema_promises(live_server, project, essay, lead, coder):
    phrase = targets(essay)[0]
    code(lead, phrase, animacy="human")
    code(coder, phrase, animacy="mental")
    job = create_job(project, "indexing", title="A job", by=None, in_command=True)
    real = {"slug": project.slug, "essay_id": essay.pk, "phrase_id": phrase.pk, "job_id": job.pk}
    real["offset"] = phrase.head_start
    bearer = {"Authorization": f"Bearer {create_token(lead.user, 'schemathesis')}"}
    schema = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
    statuses = set()

    for operation in (found.ok() for found in schema.get_all_operations()):
        parts = {name: value for name, value in real.items() if f"{{{name}}}" in operation.path}
        for mode in schemathesis.GenerationMode if operation.body else [schemathesis.GenerationMode.POSITIVE]:

            @settings(
                max_examples=15 if operation.body else 2,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            @given(operation.as_strategy(mode, path_parameters=parts, headers=bearer, cookies={}))
            def send(case):
                statuses.add(case.call_and_validate(base_url=live_server.url, checks=CHECKS).status_code)

            send()
    assert statuses >= {200, 400, 409}


@pytest.mark.parametrize(("reveal", "status"), [("true", 200), ("0", 200), ("maybe", 400)])
def test_reveal_is_true_or_false(lead, reveal, status):
    assert lead.get("/api/projects/study/adjudication/", {"reveal": reveal}).status_code == status
