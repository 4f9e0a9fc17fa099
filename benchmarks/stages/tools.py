from benchmarks.study import Study


def run(study: Study) -> None:
    with study.job("Open the profile", "profile"):
        study.lead.get("tools/profile/")
    form = study.lead.get("tools/identification/")
    with study.job("Identify L1s", "identification"):
        study.lead.submit(form)
    with study.job("Detect errors", "detection"):
        study.lead.send("POST", "tools/detection/")
    study.page("Thresholds for errors", "tools/detection/")
    study.page("Export the error scores", "tools/detection/export.csv")
