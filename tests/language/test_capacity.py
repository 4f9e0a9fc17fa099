import pytest

from annotator.language import capacity


@pytest.mark.parametrize(
    ("cores", "limit", "expected"), [(64, "1000000000", 1), (64, "3100000000", 2), (1, "max", 1)]
)
def test_processes_fit_the_cores_and_a_containers_memory(monkeypatch, tmp_path, cores, limit, expected):
    (tmp_path / "limit").write_text(f"{limit}\n")
    monkeypatch.setattr(capacity, "_CONTAINER_LIMIT", tmp_path / "limit")
    monkeypatch.setattr("annotator.language.capacity.cpu_count", lambda: cores)
    assert capacity.affordable_processes() == expected
