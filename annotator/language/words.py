"""Classes of English words: the short ones here, the long ones in `lists/`. All are model-labelled."""

import tomllib
from functools import cache
from importlib.resources import files


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


@cache
def word_lists(name: str) -> dict[str, frozenset[str]]:
    text = files("annotator.language").joinpath("lists", f"{name}.toml").read_text(encoding="utf-8")
    return {label: words(listed) for label, listed in tomllib.loads(text).items()}


@cache
def labels(name: str) -> dict[str, str]:
    return {word: label for label, listed in word_lists(name).items() for word in sorted(listed)}


MODIFIER_TAGS = words("JJ JJR JJS VBN VBG VBD CD HYPH RB RBS RBR `` ''")
MODIFIER_ROLES = words("compound nmod amod")
PHRASE_ROLES = words("nsubj nsubjpass dobj pobj attr conj appos dative ROOT")

ARTICLES = {"the": "DA", "a": "IA", "an": "IA"}
DEMONSTRATIVES = words("this that these those")
POSSESSIVES = words("my your his her its our their whose thy")
QUANTIFIERS = words(
    """some any no every each either neither another both all many much several few fewer enough more most
    less which what whatever whichever"""
)
PRONOUNS = words(
    """something anything nothing everything someone anyone everyone noone somebody anybody nobody everybody
    none i me you u he him she we they them it yours hers ours theirs myself yourself himself herself itself
    ourselves yourselves themselves oneself somewhere anywhere everywhere nowhere one ones"""
)
DEICTIC_TIMES = words("today tomorrow yesterday tonight")
TIMES = words(
    """morning afternoon evening night noon midnight day week weekend month year spring summer autumn winter
    monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december future past time moment"""
)
TITLES = words(
    """mr mr. mrs mrs. ms ms. miss dr dr. prof prof. professor sir madam president king queen prince
    princess emperor senator governor captain lord lady uncle aunt"""
)
# Words that the tagger takes for nouns when it meets them in informal writing.
NEVER_NOUNS = words(
    """etc etc. ect e.g. i.e. eg ie al al. et c. vs vs. lol ok okay oh yeah hi hello bye please alot dont
    doesnt didnt cant isnt wont im ive thats lets thank ur lmao yay wow um uh er erm hmm ya yep nope
    omg btw pls"""
)
SHORT_NOUNS = words("tv pc cd id ad ox ax ex dj uk us km kg cm pm")
LETTERED_NOUNS = words(
    "vitamin plan grade type class group option part section figure table appendix level hepatitis"
)
FIXED_PHRASES = frozenset({("of", "course"), ("in", "order")})
PREFIXES = words("co re e mid non pre post anti ex mis semi sub multi")

IRREGULAR_PLURALS = {
    "people": "person", "men": "man", "women": "woman", "children": "child", "feet": "foot", "teeth": "tooth",
    "mice": "mouse", "geese": "goose", "criteria": "criterion", "phenomena": "phenomenon",
}  # fmt: skip
SINGULARS_IN_S = words(
    """news series species means mathematics maths physics economics linguistics politics ethics athletics
    gymnastics aerobics genetics diabetes measles lens chaos ethos pathos canvas bias christmas"""
)
PLURALS_WITHOUT_S = words("people police cattle")

# Adjectives that the tagger calls proper nouns inside a name, and that no ending gives away.
ADJECTIVES_IN_NAMES = words(
    """new great good best high middle grand holy free big little old young white black red green blue
    yellow golden first second third fourth fifth united supreme superior greater upper lower public civil
    prime open foreign modern ancient northern southern eastern western french dutch greek thai arab muslim
    swiss human long happy fast hot cold real common global"""
)
ADJECTIVE_ENDINGS = ("al", "an", "ic", "ese", "ish", "ive", "ous", "ary", "ful", "ble", "ed", "i", "ar")

# Nouns whose content a that-clause can state.
CONTENT_NOUNS = words(
    """fact idea belief claim notion view opinion argument assumption conclusion evidence proof hope feeling
    impression possibility probability chance risk fear news rumor rumour suggestion recommendation
    statement sense theory hypothesis thought knowledge realization realisation consensus doubt ground
    indication sign assertion expectation likelihood premise principle conviction guarantee"""
)
INFINITIVE_NOUNS = words(
    """ability inability chance opportunity right way need desire attempt effort decision plan tendency
    permission freedom willingness capacity reason obligation duty responsibility power courage failure"""
)
# Prepositions that these nouns select, wherever the parser attached them.
SELECTED_PREPOSITIONS = {
    "to": words(
        "access answer approach attitude alternative solution key threat response reaction damage exposure"
    ),
    "for": words("reason need demand respect substitute responsibility desire preference room excuse recipe"),
    "on": words("effect impact influence emphasis research information opinion view attack tax ban book"),
    "in": words(
        "interest increase decrease change difference belief experience decline rise role degree skill"
    ),
    "with": words(
        "relationship relation problem trouble contact connection conversation interview experience"
    ),
    "about": words("information story question opinion idea book movie article news knowledge thing"),
    "between": words("difference relationship relation gap link connection distance conflict balance"),
    "into": words("insight research investigation inquiry"),
    "from": words("letter message gift difference excerpt"),
}
# Prepositions that these verbs select after their object.
VERBS_SELECTING = {
    "from": words("get take seek buy receive learn borrow remove keep prevent protect save separate steal"),
    "to": words("add give send bring take show tell offer sell pay lend teach explain introduce apply move"),
    "into": words("put turn take bring divide translate throw pour"),
    "on": words("put spend place leave impose base focus"),
    "in": words("put spend place leave keep invest involve"),
    "with": words("share compare replace fill provide combine mix spend discuss help"),
    "for": words("thank ask pay blame use"),
    "as": words("use see regard describe treat view define choose"),
}
MOTION_VERBS = words("go come get walk run drive return move travel")
COPULAS = words("be s become seem remain appear stay prove get turn feel sound")
