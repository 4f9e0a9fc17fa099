from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters

from annotator.actions.links import find_link, use_link
from annotator.models import AccessLink


class AccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        labels = {"username": "User name"}
        help_texts = {"username": "Letters, digits and @ . + - _"}


@login_not_required
@sensitive_post_parameters()
def open_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST spends the link, because mail and chat programs fetch links to preview them."""
    link = find_link(token)
    user = link.user
    if link.purpose == AccessLink.Purpose.INVITATION and isinstance(request.user, User):
        user = request.user
    form = None if user else AccountForm(request.POST if request.method == "POST" else None)
    if form and form.is_valid():
        user = form.save(commit=False)
    if request.method != "POST" or user is None:
        return render(request, "accounts/link.html", {"link": link, "form": form, "account": user})
    use_link(link, user)
    login(request, user)
    return redirect(link.project or "home")


site_urls = [
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("link/<str:token>/", open_link, name="link"),
]
