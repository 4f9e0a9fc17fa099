from celery import Celery

# No Django fix-up: it would import every page to run the system checks, and `run_job` minds its connections.
app = Celery("npcoder", include=["annotator.tasks"], fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
