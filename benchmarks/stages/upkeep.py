from benchmarks.study import Study


def run(study: Study) -> None:
    form = study.lead.get("scheme/fields/animacy/levels/mental/merge/")
    with study.request("Preview a merge of two levels"):
        preview = study.lead.submit(form, into="abstract")
    with study.request("Merge them"):
        study.lead.submit(preview, "confirmed")
    study.settle()
    study.command("Back up", "backup", backup := study.folder / "backup.zip")
    study.command("Restore", "restore", backup, home="restored")
    source, writer = study.site.ask("Writer.objects.values_list('source', 'given_id').first()")
    with study.request("Erase a writer, with the preview"):
        warning = study.lead.send(
            "GET", "settings/erase-writer/", params={"source": source, "writer": writer}
        )
        study.lead.submit(warning, typed=writer)
