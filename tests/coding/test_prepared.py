import pytest

from annotator.models import Essay
from annotator.queries.prepared import prepared
from tests.support.study import add_essay


def test_a_prepared_query_is_built_once_and_answers_for_each_argument(project):
    built = []

    @prepared
    def named(project, given_id):
        built.append(given_id)
        return Essay.objects.filter(project=project, given_id=given_id, metadata={})

    one, two = (add_essay(project, "[a dog]", given_id=name) for name in ("one", "100%s"))
    assert [named(project.pk, name) for name in ("one", "100%s", "three")] == [[one], [two], []]
    assert named(project.pk + 1, "one") == []
    assert len(built) == 1


def test_an_argument_that_django_would_rewrite_is_refused(db):
    with pytest.raises(TypeError, match="as it is"):
        prepared(lambda start: Essay.objects.filter(given_id__startswith=start))("e")
