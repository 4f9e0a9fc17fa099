import pytest

from tests.support.study import add_essay

ANIMALS = ("dog", "cat", "hen", "fox", "owl", "bee")


@pytest.fixture
def essays(project):
    return [
        add_essay(
            project,
            f"In Osaka I saw [a {animal}] near [the station]. [The bus] brought [luck].",
            given_id=f"secret-{animal}",
            l1=("Japanese", "Chinese")[number % 2],
        )
        for number, animal in enumerate(ANIMALS)
    ]
