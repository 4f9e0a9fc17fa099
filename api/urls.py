from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from api import coding, jobs, projects

AREAS = (projects, jobs, coding)

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("projects/", projects.Projects.as_view(), name="api-projects"),
    path("projects/<str:slug>/", include([url for area in AREAS for url in area.project_urls])),
]
