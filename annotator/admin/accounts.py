"""Django's own user pages would set passwords, hand out permissions and delete people. These do not."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as _stock  # noqa: F401  (registers what is removed below)
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.errors import Refusal
from annotator.actions.links import reset_link
from annotator.actions.members import set_standing
from annotator.pages.access import signed_in
from annotator.pages.rendering import refusals_shown_on

STANDING = ["is_active", "is_staff", "is_superuser"]

admin.site.unregister([User, Group])


class StandingForm(forms.ModelForm):
    class Meta:
        model = User
        fields = STANDING
        labels = {"is_superuser": "Site administrator"}
        help_texts = {
            "is_active": "A closed account cannot sign in or use its tokens. Its work stays.",
            "is_staff": "May use these pages for the projects that they lead.",
            "is_superuser": "Leads every project, and manages accounts.",
        }

    def clean(self) -> None:
        # A trial, so that a refusal stands beside the form.
        with refusals_shown_on(self), transaction.atomic():
            set_standing(self.instance, **self.cleaned_data)
            transaction.set_rollback(True)


@admin.register(User)
class AccountAdmin(admin.ModelAdmin):
    form = StandingForm
    fields = ["username", "first_name", "last_login", *STANDING]
    readonly_fields = ["username", "first_name", "last_login"]
    list_display = ["username", "first_name", "last_login", *STANDING]
    search_fields = ["username", "first_name"]
    ordering = ["username"]
    actions = ["make_reset_link"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        # A colon marks the stand-ins for a table's coders, and the sample project's cast.
        return User.objects.exclude(username__contains=":").order_by("username")

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        set_standing(obj, **form.cleaned_data)

    @admin.action(description="Make a password reset link", permissions=["change"])
    def make_reset_link(self, request: HttpRequest, accounts: QuerySet[User]) -> HttpResponse:
        if len(accounts) != 1:
            raise Refusal("Select one account at a time.", code="one_account")
        link = request.build_absolute_uri(reset_link(accounts[0], by=signed_in(request)))
        return render(request, "accounts/reset_made.html", {"owner": accounts[0], "link": link})
