from pathlib import Path

import pandas as pd
import pytest

from annotator.scheme import default_scheme
from annotator.scheme.roles import design_for


@pytest.fixture(scope="session")
def reference_folder():
    return Path(__file__).parent / "reference"


@pytest.fixture(scope="session")
def read_simulated(reference_folder):
    return lambda name: pd.read_csv(reference_folder / f"{name}.csv.gz", dtype=str, keep_default_na=False)


@pytest.fixture
def coded(read_simulated):
    return read_simulated("thesis_size")


@pytest.fixture(scope="session")
def design():
    return design_for(default_scheme())
