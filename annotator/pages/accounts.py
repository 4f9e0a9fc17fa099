"""Getting in: the sign-in form and one-time links."""

import secrets
from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm, UserCreationForm, UsernameField
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.debug import sensitive_post_parameters

from annotator.actions.links import find_link, refuse_if_member, use_link
from annotator.actions.password_attempts import (
    TooManyAttempts,
    browsers_allowance,
    password_attempt,
    strangers_allowances,
)
from annotator.models import AccessLink

BROWSER_MEMORY = timedelta(days=365)


def _browser_cookie(username: str) -> str:
    """One per account, because people share lab computers. Django's signature covers the name."""
    account = salted_hmac("known browser", username.casefold(), algorithm="sha256")
    return f"npcoder_known_{account.hexdigest()[:20]}"


def _remember_browser(response: HttpResponse, user: User) -> HttpResponse:
    response.set_signed_cookie(
        _browser_cookie(user.username),
        secrets.token_hex(16),
        max_age=BROWSER_MEMORY,
        path=reverse("sign-in"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


class SignInForm(AuthenticationForm):
    username = UsernameField(label="User name", widget=forms.TextInput({"autofocus": True}))
    request: HttpRequest
    refusal: TooManyAttempts | None = None
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "Wrong user name or password."}

    def clean_username(self) -> str:
        """Phones capitalise the first letter, and sign-up allows no two names that differ only in case."""
        typed = self.cleaned_data["username"]
        known = list(User.objects.filter(username__iexact=typed).values_list("username", flat=True))
        return known[0] if len(known) == 1 else typed

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        username = self.cleaned_data["username"]
        browser = self.request.get_signed_cookie(_browser_cookie(username), "", max_age=BROWSER_MEMORY)
        address = self.request.META.get("REMOTE_ADDR", "")
        allowances = browsers_allowance(browser) if browser else strangers_allowances(username, address)
        try:
            with password_attempt(allowances):
                return super().clean()
        except TooManyAttempts as refusal:
            self.refusal = refusal
            raise ValidationError(refusal.message) from refusal


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: Any) -> HttpResponse:
        return _remember_browser(super().form_valid(form), form.get_user())

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.refusal:
            response.status_code = 429
            response["Retry-After"] = form.refusal.seconds
        return response


class AccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "first_name"]
        labels = {"username": "User name", "first_name": "Name shown to your team"}
        help_texts = {"username": "Letters, digits and @ . + - _", "first_name": "Optional."}


@login_not_required
@sensitive_post_parameters()
def open_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST spends the link, because mail and chat programs fetch links to preview them."""
    link = find_link(token)
    user, sent = link.user, request.POST if request.method == "POST" else None
    if link.purpose == AccessLink.Purpose.INVITATION and isinstance(request.user, User):
        user = request.user
        refuse_if_member(link, user)
    form: AccountForm | SetPasswordForm[User] | None = None
    if user is None:
        form = AccountForm(sent)
    elif link.purpose == AccessLink.Purpose.RESET:
        form = SetPasswordForm(user, sent)
    if sent is None or (form and not form.is_valid()):
        return render(request, "accounts/link.html", {"link": link, "form": form, "account": user})
    user = form.save(commit=False) if form else user
    assert user is not None
    use_link(link, user)
    login(request, user)
    return _remember_browser(redirect(link.project or "home"), user)


site_urls = [
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("link/<str:token>/", open_link, name="link"),
]
