import pytest

from tests.support.site import Site


@pytest.fixture(scope="session")
def sample_backup(tmp_path_factory):
    """Of the sample project, which has rows in most tables."""
    folder = tmp_path_factory.mktemp("sample")
    with Site(folder) as site:
        site.command("demo")
        site.ask(r"Project.objects.update(guidelines='冠詞 😀 \\u0000 \t\r\n\u2028 \\N \\.', is_demo=False)")
        site.command("backup", folder / "sample.zip")
    return folder / "sample.zip"
