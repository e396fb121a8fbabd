from contextlib import ExitStack, closing

import pytest

from tests.support.shop_web import ShopWeb


@pytest.fixture
def serve_shops():
    with ExitStack() as stack:
        yield lambda posts, sites=2: stack.enter_context(closing(ShopWeb(posts, sites)))
