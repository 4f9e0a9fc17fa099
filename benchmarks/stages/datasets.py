from benchmarks.study import Study


def run(study: Study) -> None:
    study.page("What is ready to freeze", "datasets/")
    with study.request("Freeze a dataset"):
        study.lead.send("POST", "datasets/", allow_redirects=False)
    for extension in ("csv", "xlsx"):
        what = f"Export as {extension.upper()}"
        study.page(what, f"codes.{extension}")
        study.command(what, "export", "study", "-o", study.folder / f"export.{extension}")
        study.page(f"Download a dataset as {extension.upper()}", f"datasets/1.{extension}")
    study.page("Export the history", "history.csv")
