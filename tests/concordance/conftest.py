import pytest

from tests.support.study import add_essay


@pytest.fixture
def essays(project):
    first = add_essay(
        project,
        "I saw [a dog] near [the station]. {My bus} brought [luck] in [the morning].",
        given_id="WE_JPN_2",
    )
    second = add_essay(
        project,
        "[Advice] helps. We walk [the dog] and give [an advice].",
        given_id="WE_ENS_10",
        l1="English",
        proficiency="",
    )
    second.metadata = {"home town": "Leeds"}
    second.save()
    return first, second
