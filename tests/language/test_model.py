from concurrent.futures import ThreadPoolExecutor

import pytest

from analysis.errors import Refusal
from annotator.language import model
from annotator.language.extraction import extract


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("NPCODER_CACHE", str(tmp_path))
    monkeypatch.delenv("NPCODER_MODEL", raising=False)


def test_the_model_is_fetched_once_however_many_ask(monkeypatch, tmp_path):
    fetched = []

    async def unpack(name, scratch):
        fetched.append(name)
        (scratch / "package" / "site-packages" / name / f"{name}-{model.VERSION}").mkdir(parents=True)

    monkeypatch.setattr(model, "_unpack_from_channel", unpack)
    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(lambda _: model.ensure_model(), range(4)))
    assert fetched == ["en_core_web_md"]
    assert folders == {tmp_path / "en_core_web_md-3.8.0"}


def test_a_failed_download_says_what_to_do_and_leaves_nothing(monkeypatch, tmp_path):
    async def unpack(name, scratch):
        (scratch / "package").mkdir()
        raise OSError("no route")

    monkeypatch.setattr(model, "_unpack_from_channel", unpack)
    with pytest.raises(Refusal, match=r"no route.*Connect to the internet.*NPCODER_MODEL"):
        model.ensure_model()
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_a_setting_names_another_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("NPCODER_MODEL", str(tmp_path))
    with pytest.raises(Refusal, match="neither an installed spaCy model nor a folder"):
        model.ensure_model()
    (tmp_path / "config.cfg").touch()
    assert model.ensure_model() == tmp_path
    with pytest.raises(Refusal, match="could not be loaded"):
        next(extract(["A damaged model."]))
