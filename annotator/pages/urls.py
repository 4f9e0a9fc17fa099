from django.contrib.auth import views as auth
from django.urls import include, path

from annotator.pages import (
    accounts,
    agreement,
    coding,
    datasets,
    essays,
    importing,
    jobs,
    projects,
    runs,
    team,
)

AREAS = (projects, essays, importing, jobs, coding, team, agreement, datasets, runs)

urlpatterns = [
    path("", projects.home, name="home"),
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("link/<str:token>/", accounts.open_link, name="link"),
    path("projects/<str:slug>/", include([url for area in AREAS for url in area.project_urls])),
]
