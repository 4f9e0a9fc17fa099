"""What raters made of a set of items: guesses at a hidden truth, or marks on the forms that fit a slot."""

from analysis.judgements.data import Judgements
from analysis.judgements.fit_report import fit_report
from analysis.judgements.fits import fit_tables
from analysis.judgements.guess_report import guess_report
from analysis.judgements.guesses import guess_tables

__all__ = ["Judgements", "fit_report", "fit_tables", "guess_report", "guess_tables"]
