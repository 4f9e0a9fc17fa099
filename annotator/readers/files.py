"""Files, folders and zips as one list of files."""

import re
import shutil
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.records import Warn

ZIP_ERRORS = (BadZipFile, zlib.error, LZMAError, EOFError, ValueError, RuntimeError, OSError)
DOCUMENT_SUFFIXES = (".txt", ".text", ".docx")
READABLE_SUFFIXES = {
    *DOCUMENT_SUFFIXES,
    *(".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson", ".xml", ".m2", ".zip"),
}
_LEFT_BY_SYSTEMS = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")
_ABOUT_THE_CORPUS = re.compile(r"read[ _-]?me\b|(licen[cs]e|copying|changelog)(\.\w+)?$", re.IGNORECASE)
_ICNALE_TEXT = re.compile(r"W(EP?)?_[A-Z]{3}_.*\.txt")


@dataclass(frozen=True, slots=True)
class InputFile:
    path: Path
    name: str  # as messages give it: with its folders, below the folder or zip that was named
    container: str = ""  # the name of that folder or zip
    essay_id: str = ""  # for a file that is one essay

    @classmethod
    def alone(cls, path: Path) -> InputFile:
        return cls(path, path.name, essay_id=path.stem)


class Gatherer:
    def __init__(self, scratch: Path, warn: Warn) -> None:
        self._scratch = scratch
        self._warn = warn
        self._unpacked_bytes = self._members = 0

    def gather(self, paths: Iterable[Path]) -> list[InputFile]:
        files = []
        for path in dict.fromkeys(paths):
            if path.is_dir():
                files += self._without_copies(list(self._in_folder(path)))
                continue
            limits.check_file(path)
            if path.suffix.lower() == ".zip":
                files += self._without_copies(list(self._in_zip(path, path.name, path.stem, depth=1)))
            else:
                files.append(InputFile(path, _printable(path.name)))
        return _with_ids(files)

    def _in_folder(self, folder: Path) -> Iterator[InputFile]:
        container = folder.resolve().name
        found = [path for path in folder.rglob("*") if path.is_file() and self._count(1, container)]
        for path in sorted(found):
            if self._wanted(name := path.relative_to(folder).as_posix()):
                yield from self._or_its_members(InputFile(path, _printable(name), container), depth=1)

    def _or_its_members(self, file: InputFile, depth: int) -> Iterator[InputFile]:
        limits.check_file(file.path)
        if file.path.suffix.lower() != ".zip":
            yield file
            return
        for member in self._in_zip(file.path, file.name, file.container, depth):
            yield replace(member, name=f"{file.name[:-4]}/{member.name}")

    def _in_zip(self, path: Path, zip_name: str, container: str, depth: int) -> Iterator[InputFile]:
        if depth > limits.ZIP_DEPTH:
            raise Refusal(f"{zip_name} is a zip in a zip in a zip. Unpack it first.", code="too_large")
        try:
            with ZipFile(path) as archive:
                named = {m.filename.replace("\\", "/"): m for m in archive.infolist() if not m.is_dir()}
                self._count(len(named), zip_name)
                members = {name: member for name, member in sorted(named.items()) if self._wanted(name)}
                self._reserve(sum(member.file_size for member in members.values()), zip_name)
                if any(member.flag_bits & 1 for member in members.values()):
                    raise Refusal(f"{zip_name} has a password. Unpack it first.", code="bad_zip")
                for number, (name, member) in enumerate(members.items()):
                    # A member's own folders are never used, since they could point anywhere.
                    target = self._scratch / f"{self._members}-{depth}-{number}" / PurePosixPath(name).name
                    target.parent.mkdir()
                    with archive.open(member) as packed, target.open("wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
                    yield from self._or_its_members(InputFile(target, name, container), depth + 1)
        except ZIP_ERRORS as error:
            raise Refusal(
                f"{zip_name} cannot be unpacked: it is cut short, damaged or no zip, or the disk is full.",
                code="bad_zip",
            ) from error

    def _count(self, more: int, name: str) -> bool:
        self._members += more
        if self._members > limits.FILES:
            raise Refusal(
                f"{name} brings the import to over {limits.FILES:,} files, which is the limit.",
                code="too_large",
            )
        return True

    def _reserve(self, size: int, zip_name: str) -> None:
        self._unpacked_bytes += size
        if self._unpacked_bytes > limits.UNPACKED_ZIP_BYTES:
            raise Refusal(
                f"{zip_name} unpacks to over {limits.UNPACKED_ZIP_BYTES // limits.MEGABYTE:,} MB, "
                "which is the limit. Import it in parts.",
                code="too_large",
            )

    def _wanted(self, name: str) -> bool:
        path = PurePosixPath(name)
        if _LEFT_BY_SYSTEMS.search(name) or _ABOUT_THE_CORPUS.match(path.name):
            return False
        if not (readable := path.suffix.lower() in READABLE_SUFFIXES):
            self._warn(_printable(name), "npcoder does not read this kind of file, so it is left out.")
        return readable

    def _without_copies(self, files: list[InputFile]) -> list[InputFile]:
        """ICNALE's and TOEFL11's archives hold each essay more than once."""
        has_unmerged = any("Unclassified_Unmerged" in file.name for file in files)
        untokenised = {file.path.name for file in files if "tokenized/" not in file.name}

        def is_copy(file: InputFile) -> bool:
            if has_unmerged and _ICNALE_TEXT.fullmatch(file.path.name):
                return "Unclassified_Unmerged" not in file.name
            return "tokenized/" in file.name and file.path.name in untokenised

        kept = [file for file in files if not is_copy(file)]
        if len(kept) < len(files):
            self._warn(files[0].container, "merged, sorted and tokenised copies of the essays are left out.")
        return kept


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def _with_ids(files: list[InputFile]) -> list[InputFile]:
    """An essay is named after its file, and also after its folders where two files share a name."""
    stems = Counter(
        (file.container, file.path.stem)
        for file in files
        if file.path.suffix.lower() in (*DOCUMENT_SUFFIXES, ".xml")
    )

    def essay_id(file: InputFile) -> str:
        if stems[file.container, file.path.stem] <= 1:
            return _printable(file.path.stem)
        name = file.name if file.container else f"{file.path.resolve().parent.name}/{file.name}"
        return name.rpartition(".")[0]

    return [replace(file, essay_id=essay_id(file)) for file in files]
