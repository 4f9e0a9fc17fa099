import pytest

from tests.support.study import add_essay


@pytest.fixture
def essays(project):
    """Two that come in the same order for a lead and, shuffled, for a coder."""
    first = add_essay(
        project,
        "I saw [a dog] near [the station]. {My bus} brought [luck] in [the morning].",
        given_id="WE_JPN_2",
        key="B" * 13,
    )
    second = add_essay(
        project,
        "[Advice] helps. We walk [the dog] and give [an advice].",
        given_id="WE_ENS_10",
        key="C" * 13,
        l1="English",
        proficiency="",
    )
    second.metadata = {"home town": "Leeds"}
    second.save()
    return first, second
