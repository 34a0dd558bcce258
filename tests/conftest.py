import pytest


def pytest_addoption(parser):
    parser.addoption("--deep", action="store_true", help="search further, which takes minutes")


@pytest.fixture(scope="session")
def deep(request):
    return request.config.getoption("--deep")
