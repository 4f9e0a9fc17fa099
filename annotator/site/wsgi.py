from django.core.handlers.wsgi import WSGIHandler

from annotator.site.boot import boot

boot()
application = WSGIHandler()
