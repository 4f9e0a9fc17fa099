"""Plain text with one essay to a file: anyone's, ICNALE's, and the Uppsala corpus's."""

import re

from annotator.readers.files import InputFile
from annotator.readers.groups import FROM_NATIONALITY, REFERENCE_LANGUAGE, language_of_country
from annotator.readers.records import EssayRecord

ICNALE_NAME = re.compile(
    r"(?P<module>W|WE|WEP)_(?P<region>[A-Z]{3})_(?P<topic>[A-Z]{3}\d?)_(?P<number>\d+)_(?P<level>\w\w_\d)",
    re.IGNORECASE,
)
USE_TAG = re.compile(r"\s*<doc\.id=\s*((\w+)[^<>\s]*)\s*>")
_USE_TITLE = re.compile(r"\s*<title>(.{0,500}?)</title>", re.DOTALL)


def plain_essay(content: str, file: InputFile) -> EssayRecord:
    return EssayRecord(file.essay_id, file.essay_id, text=content.strip(), place=file.name)


def icnale_essay(content: str, file: InputFile, name: re.Match[str]) -> EssayRecord:
    module, region, topic, number, level = (part.upper() for part in name.groups())
    is_native = region == "ENS"
    return EssayRecord(
        essay_id=name[0],
        writer_id=f"{module}_{region}_{number}",
        l1=REFERENCE_LANGUAGE if is_native else language_of_country(region),
        proficiency="native" if is_native else level[:2].replace("XX", ""),
        topic=topic,
        text=content.strip(),
        is_reference=is_native,
        metadata={"region": region, "level": level, **({} if is_native else FROM_NATIONALITY)},
        place=file.name,
    )


def use_essay(content: str, file: InputFile, tag: re.Match[str]) -> EssayRecord:
    title = _USE_TITLE.match(content, tag.end())
    return EssayRecord(
        essay_id=tag[1],
        writer_id=tag[2],
        l1="Swedish",
        topic=" ".join(title[1].split()) if title else "",
        text=content[(title or tag).end() :].replace("</doc>", "").strip(),
        metadata=dict(FROM_NATIONALITY),
        place=file.name,
    )
