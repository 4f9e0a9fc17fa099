from django.contrib import admin

from annotator.admin import studies  # noqa: F401  (registers its models)

admin.site.site_header = admin.site.site_title = "npcoder administration"
admin.site.index_title = "Projects, datasets and runs"
