"""These work on files, so each parses the essays first."""

from benchmarks.study import Study


def run(study: Study) -> None:
    essays, out = study.essays, study.folder / "tools"
    study.command("Parse and profile", "profile", essays, "-o", out)
    study.command("Parse and identify L1s", "identify", essays, "-o", out)
    learning = ("--natives", essays, "--corrected", essays)
    study.command("Parse and detect errors", "detect", essays, *learning, "-o", out / "errors.csv")
