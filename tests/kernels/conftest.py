import pytest


@pytest.fixture
def seeds(request):
    """One seed, or as many as `--models` asks for."""
    first = request.config.getoption("first_seed")
    return range(first, first + (request.config.getoption("models") or 1))
