import pkgutil
from importlib import import_module

from annotator.models.access import AccessLink
from annotator.models.codings import Change, Coding, Purpose
from annotator.models.datasets import Dataset
from annotator.models.essays import Essay, EssayText, StoredParse, Writer
from annotator.models.jobs import Job, JobFile
from annotator.models.phrases import Phrase
from annotator.models.projects import Membership, Project, Role
from annotator.models.runs import Run
from annotator.models.uploads import Upload, UploadChunk

__all__ = [
    "AccessLink",
    "Change",
    "Coding",
    "Dataset",
    "Essay",
    "EssayText",
    "Job",
    "JobFile",
    "Membership",
    "Phrase",
    "Project",
    "Purpose",
    "Role",
    "Run",
    "StoredParse",
    "Upload",
    "UploadChunk",
    "Writer",
]

for module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")
