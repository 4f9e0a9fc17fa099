from django.contrib import admin

from annotator.admin import accounts, studies  # noqa: F401  (they register their models)

admin.site.site_header = admin.site.site_title = "npcoder administration"
admin.site.index_title = "Projects, datasets and runs"
