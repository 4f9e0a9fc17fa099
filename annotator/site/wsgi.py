from django.core.handlers.wsgi import WSGIHandler

from annotator.site.boot import boot
from annotator.site.handover import with_side_processes

boot()
application = with_side_processes(WSGIHandler())
