"""One spelling for each first language and each level, so that a group is not split by its spellings.

The result depends on the spelling alone, so that files imported on different days agree.
"""

import re
from functools import lru_cache
from unicodedata import normalize

from annotator.scheme.definition import fold

REFERENCE_LANGUAGE = "English"

# A name, its ISO 639 codes, then other spellings that can mean no other language.
_LANGUAGES = """
Afrikaans af afr; Albanian sq sqi alb; Amharic am amh; Arabic ar ara; Armenian hy hye arm; Azerbaijani az aze;
Basque eu eus baq; Belarusian be bel; Bengali bn ben bangla; Bosnian bs bos; Bulgarian bg bul;
Burmese my mya bur; Cantonese yue; Catalan ca cat; Chinese zh zho chi cn chn 中文 中国語 汉语 漢語;
Croatian hr hrv; Czech cs ces cze; Danish da dan; Dutch nl nld dut; English en eng ens 英語 英语;
Estonian et est; Filipino fil; Finnish fi fin; French fr fra fre français; Galician gl glg;
Georgian ka kat geo; German de deu ger deutsch; Greek el ell gre; Gujarati gu guj; Hausa ha hau;
Hebrew he heb; Hindi hi hin; Hungarian hu hun; Icelandic is isl ice; Igbo ig ibo; Indonesian id ind;
Irish ga gle; Italian it ita italiano; Japanese ja jpn jp 日本語 日语; Kannada kn kan; Kazakh kk kaz;
Khmer km khm; Korean ko kor 한국어 韓国語; Kurdish ku kur; Lao lo; Latvian lv lav; Lithuanian lt lit;
Macedonian mk mkd mac; Malay ms msa may; Malayalam ml mal; Mandarin cmn; Marathi mr mar; Mongolian mn mon;
Nepali ne nep; Norwegian no nor; Pashto ps pus; Persian fa fas per farsi; Polish pl pol;
Portuguese pt por português; Punjabi pa pan panjabi; Romanian ro ron rum; Russian ru rus русский;
Serbian sr srp; Sinhala si; Slovak sk slk; Slovenian sl slv slovene; Somali so som;
Spanish es spa español; Swahili sw swa; Swedish sv swe svenska; Tagalog tl tgl; Tamil ta tam; Telugu te tel;
Thai th tha; Tswana tn tsn setswana; Turkish tr tur; Ukrainian uk ukr; Urdu ur urd; Uzbek uz uzb;
Vietnamese vi vie; Welsh cy cym wel; Xhosa xh xho; Yoruba yo yor; Zulu zu zul
"""
_NAMES = {fold(spelling): entry[0] for entry in map(str.split, _LANGUAGES.split(";")) for spelling in entry}
_NAMES |= {"lb": "Luxembourgish", "kab": "Kabyle"}
# Only countries where most learners share one first language.
_COUNTRIES = """
Arabic sa eg ae uae saudi saudiarabia egypt egyptian emirati; Bulgarian bg bulgaria;
Cantonese hk hkg hongkong;
Chinese cn chn china tw twn taiwan taiwanese; Czech cz czechia czechrepublic; Dutch nl netherlands;
Finnish fi finland; French fr france; German de at germany austria austrian; Greek gr greece;
Indonesian id idn indonesia; Italian it italy; Japanese jp jpn japan; Korean kr kor korea southkorea;
Norwegian no norway; Polish pl poland; Portuguese br pt brazil brazilian portugal; Russian ru russia;
Spanish mx es ar co cl pe ve mexico mexican spain argentina colombia chile peru venezuela; Swedish se sweden;
Thai th tha thailand; Turkish tr turkey türkiye; Ukrainian ua ukraine; Vietnamese vn vietnam
"""
_OF_COUNTRY = {fold(name): entry[0] for entry in map(str.split, _COUNTRIES.split(";")) for name in entry}
# The metadata of an essay whose writer's L1 is only a guess from their country.
FROM_NATIONALITY = {"l1_basis": "nationality"}
_NOT_GIVEN = {"na", "n/a", "#n/a", "#div/0!", "#ref!", "#value!", "#name?"}
_LEVEL_CODE = re.compile(r"([a-z]{1,2}[\d+/_.–-]+)+")  # B2, B1+/B2, B1_2


@lru_cache(maxsize=1024)
def language_name(spelling: str) -> str:
    """`JPN` and `japanese ` give `Japanese`. Unknown names get capital initials, unknown codes capitals."""
    name = " ".join(normalize("NFKC", spelling).split())
    if name.lower() in _NOT_GIVEN:
        return ""
    if name.lower().endswith(" (country)"):
        return language_of_country(name[: -len(" (country)")])
    is_code = len(name) <= 3 or any(map(str.isdigit, name))
    return _NAMES.get(fold(name)) or (name.upper() if is_code else name.title())


@lru_cache(maxsize=1024)
def language_of_country(country: str) -> str:
    """`jp` gives `Japanese`. A country of many languages, or of English, stays a group of its own."""
    name = " ".join(country.split())
    if not name or name.lower() in _NOT_GIVEN:
        return ""
    return _OF_COUNTRY.get(fold(name)) or f"{name.upper() if len(name) <= 3 else name.title()} (country)"


@lru_cache(maxsize=1024)
def proficiency_name(spelling: str) -> str:
    """`b2` gives `B2`, `Native` gives `native`, and `4,5` and `3.0` give `4.5` and `3`."""
    words = normalize("NFKC", spelling).lower().split()
    if (compact := "".join(words)) in (*_NOT_GIVEN, "nan"):  # as a language, nan is Min Nan
        return ""
    if re.fullmatch(r"\d+[.,]\d\d?", compact):
        return re.sub(r"\.0+$", "", compact.replace(",", "."))
    return compact.upper() if _LEVEL_CODE.fullmatch(compact) else " ".join(words)
