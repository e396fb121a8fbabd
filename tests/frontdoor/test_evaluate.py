import json

from tests.support.cluster import kaimu

PLACE = {"names": ["霧鹿麵舖"], "address": "台北市大安區復興南路二段148巷9號"}


def evaluate(post, urls):
    labels = post.with_name("labels.jsonl")
    labels.write_text("\n".join(json.dumps({"url": url, "places": [PLACE]}) for url in urls))
    return kaimu("evaluate", labels, post, post)


def test_a_labelled_page_that_the_files_lack_is_named_and_the_rest_are_scored_once(post):
    done, lost = evaluate(post, ["post.html", "lost.html"]), post.with_name("lost.html").as_uri()
    scores = json.loads(done.stdout)
    assert (scores["pages"], scores["missing"], scores["pair"]["labels"]) == (1, [lost], 1)
    assert done.returncode == 1 and "1 of the 2 labelled pages" in done.stderr and lost in done.stderr


def test_a_page_labelled_twice_is_refused(post):
    done = evaluate(post, ["post.html", "./post.html"])
    assert done.returncode == 1 and "line 2" in done.stderr
