"""Who may use each URL, and a request to it that works. A new URL needs a line here."""

import re
from dataclasses import dataclass, field
from enum import Enum
from urllib.parse import urlencode

from django.contrib.contenttypes.models import ContentType
from django.urls import get_resolver, reverse

from tests.support.answers import item
from tests.support.study import VALUES

INSIDERS = ("coder", "adjudicator", "lead")
OUTSIDERS = ("outsider", "other coder", "other lead", "removed")
VISITORS = ("anonymous", *OUTSIDERS, *INSIDERS)


class Who(Enum):
    """Those of VISITORS who are let in. The first is sent the working request."""

    ANYONE = VISITORS
    SIGNED_IN = (*INSIDERS, *OUTSIDERS)
    OWNER = ("coder",)
    CODERS = INSIDERS
    ADJUDICATORS = ("adjudicator", "lead")
    LEADS = ("lead",)
    STAFF = ("staff lead", "other lead")
    STAFF_LEADS = ("staff lead",)
    ADMINISTRATORS = ("administrator",)
    NOBODY = ()


@dataclass
class Address:
    name: str
    who: Who
    method: str = "GET"
    parts: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    body: dict = field(default_factory=dict)

    def url(self, **changed):
        parts = self.parts | changed
        if self.name.startswith("/"):
            path = re.sub(r"(\(\?P)?<(?:\w+:)?(\w+)>(\.\*\)\$)?", lambda part: str(parts[part[2]]), self.name)
        else:
            path = reverse(self.name, kwargs=parts)
        return f"{path}?{urlencode(self.query, doseq=True)}".removesuffix("?")


def routes(patterns=None, prefix="/", namespace=""):
    """Each URL by its name, or else its route, with the names of its variable parts."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(entry.pattern)
        if hasattr(entry, "url_patterns"):
            yield from routes(
                entry.url_patterns, route, f"{entry.namespace}:" if entry.namespace else namespace
            )
        else:
            parts = [*entry.pattern.regex.groupindex, *["slug"] * ("<str:slug>" in route)]
            yield namespace + entry.name if entry.name else route, parts


class Addresses(list):
    def __init__(self, world):
        self.parts_of = dict(routes())
        self.usual = {
            "slug": world.project.slug,
            "essay_id": world.essays[0].pk,
            "essay_key": world.essays[0].key,
            "phrase_key": world.phrase.key,
            "offset": world.phrase.head_start,
            "coding_id": world.phrase.codings.get(coder=world.people["colleague"].user).pk,
            "user_id": world.people["colleague"].user.pk,
            "link_id": world.project.links.get().pk,
            "job_id": world.imported.pk,
            "run_id": world.runs[0].pk,
            "number": world.dataset.number,
            "study_id": world.study.pk,
            "rater_id": world.study.raters.get().pk,
            "field_id": "animacy",
            "level_id": "human",
        }
        for area in (_site, _coding, _team, _results, _admin):
            area(self.add, world)

    def add(self, who, names, method="GET", *, query=None, body=None, **parts):
        for name in names.split():
            given = {part: (self.usual | parts).get(part) for part in self.parts_of[name]}
            self.append(Address(name, who, method, given, query or {}, body or {}))


def _site(add, world):
    add(Who.ANYONE, "/healthz sign-in /admin/login/ admin:login")
    add(Who.SIGNED_IN, "sign-out", "POST")
    add(Who.ANYONE, "link", token=world.invitation.split("/")[2])
    _, _, token, position, _ = world.item_link.split("/")
    add(Who.ANYONE, "rater rater-item", token=token, position=position)
    add(Who.SIGNED_IN, "home account api-projects api-schema api-signed-in")
    add(Who.SIGNED_IN, "account-password account-tokens", "POST", body={"use": "R"})
    add(Who.OWNER, "account-token-revoke", "POST", token_id=world.people["coder"].user.api_tokens.get().pk)


def _coding(add, world):
    coder = world.people["coder"].user
    add(Who.CODERS, "project coding-list coding coding-next guidelines practice-score phrase-history")
    add(Who.CODERS, "api-scheme api-essay api-coding api-word-coding concordance concordance-nouns")
    save = {"revision": world.phrase.codings.get(coder=coder).revision, "is_target": True, "values": VALUES}
    save |= {"reason": "", "span": [world.phrase.start, world.phrase.end], "flagged": True, "note": "Why?"}
    save |= {"id": "b", "follows": ["a"], "receipt": "", "waited": 1, "purpose": "study"}
    add(Who.CODERS, "api-coding api-word-coding", "PUT", body=save)
    change = {"setting": "animacy=mental", "line": world.phrase.key, "seen": f"{world.phrase.key}:1"}
    add(Who.CODERS, "concordance-preview concordance-change", "POST", body=change)
    add(Who.CODERS, "concordance-undo", "POST", change_id=world.project.bulk_changes.get(by=coder).pk)
    for extension in ("csv", "xlsx"):
        add(Who.CODERS, "concordance-export", extension=extension)

    add(Who.ADJUDICATORS, "adjudication api-adjudication api-disputes", query={"reveal": "true"})
    seen = item(world.people["adjudicator"], world.phrase)
    ruling = {"revision": seen["revision"], "seen": seen["seen"], "values": {"animacy": "human"}}
    ruling |= {"is_target": True, "reason": "", "boundaries": seen["spans"][0]["key"], "note": "So."}
    add(Who.ADJUDICATORS, "api-decision api-decision-undo", "POST", body=ruling)

    for query in ({"view": "final"}, {"run": world.runs[0].pk}):
        add(Who.LEADS, "concordance concordance-nouns concordance-export", query=query, extension="csv")
        add(Who.LEADS, "concordance-preview concordance-change", "POST", query={"view": "final"}, body=change)
    add(Who.LEADS, "guidelines", "POST", body={"text": "New."})
    add(Who.LEADS, "scheme add-field edit-field refine-field add-level edit-level merge-level split-level")


def _team(add, world):
    add(Who.LEADS, "essays essay essay-groups import settings suggestions delete-project job api-job")
    writer = world.essays[0].writer
    add(Who.LEADS, "delete-essays erase-writer", query={"source": writer.source, "writer": writer.given_id})
    add(Who.LEADS, "writer-group", "POST", body={"group": "reference"})
    add(Who.LEADS, "import-preview", job_id=world.preview.pk)
    add(Who.LEADS, "job-cancel api-job-cancel", "POST", job_id=world.waiting.pk)
    add(Who.LEADS, "job-retry api-job-retry", "POST", job_id=world.cancelled.pk)
    add(Who.LEADS, "team team-flags team-members team-member team-practice team-practice-of")
    add(Who.LEADS, "team-assignments team-assignments-essays team-assignments-change", kind="deal")
    add(Who.LEADS, "team-member-remove team-member-reset team-invitation-withdraw", "POST")
    add(Who.LEADS, "team-practice-key", "POST", essay_id=world.essays[-1].pk)
    flag = world.phrase.codings.get(coder=world.people["colleague"].user)
    add(Who.LEADS, "team-flag-close", "POST", body={"revision": flag.revision})


def _results(add, world):
    add(Who.LEADS, "agreement agreement-pairs agreement-time agreement-time-report")
    add(Who.LEADS, "agreement-field agreement-cases", query={"field": "animacy"})
    add(Who.LEADS, "datasets dataset-file dataset-workbook analysis run-again run run-phrases")
    add(Who.LEADS, "run-comparison run-comparison-report", query={"run": [run.pk for run in world.runs]})
    add(Who.LEADS, "tools profile identification detection")
    add(Who.LEADS, "detection-threshold", "POST", body={"threshold": "0.65"})
    add(Who.LEADS, "studies study study-items study-results study-report study-new", kind="l1")
    add(Who.LEADS, "study-new", kind="article")
    add(Who.LEADS, "study-change study-rater", "POST", body={"do": "renew"})
    add(Who.LEADS, "job-report job-file", job_id=world.runs[0].job_id, name="bundle.zip")
    for extension in ("csv", "xlsx"):
        add(Who.LEADS, "agreement-export team-assignments-export detection-export", extension=extension)
        add(Who.LEADS, "codes-export codebook history-export dataset-codebook", extension=extension)
        add(Who.LEADS, "study-export", extension=extension)
    add(Who.LEADS, "agreement-export", extension="docx")
    add(Who.LEADS, "study-export", extension="html")


def _admin(add, world):
    add(Who.STAFF, "admin:index admin:jsi18n admin:app_list", app_label="annotator")
    add(Who.STAFF, "admin:logout", "POST")
    add(Who.SIGNED_IN, "/admin/password_change/ admin:password_change")
    add(Who.STAFF, "admin:password_change_done")
    add(Who.STAFF_LEADS, "admin:freeze-and-run", key=world.project.pk)
    add(Who.STAFF_LEADS, "admin:run-dataset", key=world.dataset.pk)
    search = {"app_label": "annotator", "model_name": "dataset", "field_name": "created_by"}
    add(Who.ADMINISTRATORS, "admin:autocomplete", query=search)
    add(Who.NOBODY, "/admin/(?P<url>.*)$", url="nothing/")
    kind = ContentType.objects.get_for_model(world.project).pk
    add(Who.NOBODY, "/admin/r/<path:rest>", rest="nothing/")
    add(Who.NOBODY, "admin:view_on_site", content_type_id=kind, object_id=world.project.pk)
    subjects = (world.project, world.dataset, world.runs[0], world.people["coder"].user)
    for subject in subjects:
        app, model, key = subject._meta.app_label, subject._meta.model_name, subject.pk
        name, is_account = f"admin:{app}_{model}", model == "user"
        add(Who.ADMINISTRATORS if is_account else Who.STAFF, f"{name}_changelist")
        add(
            Who.ADMINISTRATORS if is_account else Who.STAFF_LEADS,
            f"{name}_change {name}_history",
            object_id=key,
        )
        add(Who.NOBODY, f"{name}_add {name}_delete", object_id=key)
        add(Who.STAFF, f"/admin/{app}/{model}/<path:object_id>/", object_id=key)
