from annotator.models.access import AccessLink, ApiToken, PasswordAttempt
from annotator.models.assignments import Assignment, Draw
from annotator.models.codings import Change, Coding, Purpose
from annotator.models.concordance import BulkChange, IndexPart, StoredIndex
from annotator.models.datasets import Dataset
from annotator.models.decisions import Decision, DecisionChange, Disclosure
from annotator.models.detections import Detection
from annotator.models.essays import Essay, EssayText, StoredParse, Writer
from annotator.models.jobs import Job, JobFile
from annotator.models.judgements import Answer, Item, Rater, Study
from annotator.models.learning import LearnedSuggestions
from annotator.models.phrases import Phrase
from annotator.models.projects import Membership, Project, Role
from annotator.models.runs import Run
from annotator.models.scheme_changes import SchemeChange
from annotator.models.uploads import Upload, UploadChunk

__all__ = [
    "AccessLink",
    "Answer",
    "ApiToken",
    "Assignment",
    "BulkChange",
    "Change",
    "Coding",
    "Dataset",
    "Decision",
    "DecisionChange",
    "Detection",
    "Disclosure",
    "Draw",
    "Essay",
    "EssayText",
    "IndexPart",
    "Item",
    "Job",
    "JobFile",
    "LearnedSuggestions",
    "Membership",
    "PasswordAttempt",
    "Phrase",
    "Project",
    "Purpose",
    "Rater",
    "Role",
    "Run",
    "SchemeChange",
    "StoredIndex",
    "StoredParse",
    "Study",
    "Upload",
    "UploadChunk",
    "Writer",
]
