"""The same people meet every endpoint: a lead, two coders and an outsider."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotator.actions.projects import create_project
from annotator.models import Membership, Role
from tests.support.study import add_essay


def person(name, project=None, role=Role.CODER, **details):
    """A signed-in test client, with its account in `.user`."""
    client = Client()
    client.user = User.objects.create_user(name, **details)
    if project:
        Membership.objects.create(project=project, user=client.user, role=role)
    client.force_login(client.user)
    return client


@pytest.fixture
def project(db):
    return create_project("Study", lead=None)


@pytest.fixture
def lead(project):
    return person("lead", project, Role.LEAD)


@pytest.fixture
def coder(project):
    return person("coder", project)


@pytest.fixture
def second_coder(project):
    return person("second-coder", project)


@pytest.fixture
def outsider(db):
    return person("outsider", create_project("Another study", lead=None), Role.LEAD)


@pytest.fixture
def essay(project):
    return add_essay(project, "I saw [a dog] near [the station]. {My bus} brought [luck].")
