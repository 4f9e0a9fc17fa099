"""A person's own name, password and API tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotator.actions.links import store_password
from annotator.actions.members import rename_account
from annotator.actions.password_attempts import TooManyAttempts, browsers_allowance, password_attempt
from annotator.actions.tokens import create_token, revoke_token
from annotator.pages.access import signed_in
from annotator.pages.rendering import refusals_shown_on


class NameForm(forms.Form):
    name = forms.CharField(label="Name shown to your team", max_length=150, required=False)


class TokenForm(forms.Form):
    use = forms.CharField(label="What the token is for", max_length=100)


class PasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].widget.attrs.pop("autofocus")

    def clean_old_password(self) -> str:
        """Someone at an unlocked computer gets no more guesses here than at the door."""
        try:
            with password_attempt(browsers_allowance(f"session of {self.user.pk}")):
                return super().clean_old_password()
        except TooManyAttempts as refusal:
            raise forms.ValidationError(refusal.message) from refusal


def _password_form(user: User, sent: Any = None) -> SetPasswordForm[User]:
    return (PasswordForm if user.has_usable_password() else SetPasswordForm)(user, sent)


def _page(request: HttpRequest, **context: Any) -> HttpResponse:
    user = signed_in(request)
    blank = {
        "name_form": NameForm(initial={"name": user.first_name}),
        "password_form": _password_form(user),
        "token_form": TokenForm(),
        "tokens": user.api_tokens.order_by("pk"),
    }
    return render(request, "accounts/account.html", blank | context)


def account(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    form = NameForm(request.POST)
    if not form.is_valid():
        return _page(request, name_form=form)
    rename_account(signed_in(request), form.cleaned_data["name"])
    messages.success(request, "Your name is saved.")
    return redirect("account")


@require_POST
@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    form = _password_form(signed_in(request), request.POST)
    if not form.is_valid():
        return _page(request, password_form=form)
    user = form.save(commit=False)
    store_password(user)
    update_session_auth_hash(request, user)
    messages.success(request, "Your password is changed, and your other browsers are signed out.")
    return redirect("account")


@require_POST
def new_token(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST)
    if form.is_valid():
        with refusals_shown_on(form):
            return _page(request, secret=create_token(signed_in(request), form.cleaned_data["use"]))
    return _page(request, token_form=form)


@require_POST
def end_token(request: HttpRequest, token_id: int) -> HttpResponse:
    revoke_token(get_object_or_404(signed_in(request).api_tokens, pk=token_id))
    messages.success(request, "The token is revoked.")
    return redirect("account")


site_urls = [
    path("account/", account, name="account"),
    path("account/password/", change_password, name="account-password"),
    path("account/tokens/", new_token, name="account-tokens"),
    path("account/tokens/<int:token_id>/revoke/", end_token, name="account-token-revoke"),
]
