import pytest

from tests.support.cluster import kaimu

POST = """<title>[食記] 台北 霧鹿麵舖 新開幕</title>
<meta property="article:published_time" content="2026-10-08T20:00:00+08:00">
<p>霧鹿麵舖在10月5日開幕了，紅油抄手很香。</p>
<p>店名：霧鹿麵舖<br>地址：台北市大安區復興南路二段148巷9號<br>電話：02-2700-0000</p>"""


@pytest.fixture
def post(tmp_path):
    path = tmp_path / "post.html"
    path.write_text(POST, "utf-8")
    return path


@pytest.fixture(scope="package")
def demo(tmp_path_factory):
    """The finished process and its store. The user's settings must not lead it astray."""
    store = tmp_path_factory.mktemp("demo") / "demo.db"
    unused = store.with_name("mine.db")
    process = kaimu("demo", "--store", store, store=unused, broker="redis://127.0.0.1:1")
    assert process.returncode == 0, process.stderr
    assert not unused.exists()
    return process, store
