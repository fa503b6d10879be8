import pytest

from tests.conformance.routes import REVISIONS


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(params=REVISIONS.values())
def mode(request):
    return request.param
