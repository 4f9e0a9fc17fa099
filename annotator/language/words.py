"""Closed classes of English words. The lists are model-labelled."""


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ARTICLES = {"the": "DA", "a": "IA", "an": "IA"}
DEMONSTRATIVES = words("this that these those")
POSSESSIVES = words("my your his her its our their whose thy")
QUANTIFIERS = words("some any no every each either neither another both all many much several few enough")
WH_WORDS = words("which what whatever whichever")
PRONOUNS = words(
    """something anything nothing everything someone anyone everyone noone somebody anybody nobody everybody
    none i me you he him she we they them it mine yours hers ours theirs myself yourself himself herself itself
    ourselves yourselves themselves oneself"""
)
DEICTIC_TIMES = words("today tomorrow yesterday tonight")
TITLES = words("mr mr. mrs mrs. ms ms. miss dr dr. prof prof. professor sir madam president king queen")
