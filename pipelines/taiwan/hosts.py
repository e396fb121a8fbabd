"""Hosts on which many independent people write, beyond those that the Public Suffix List knows."""

BLOGS_BY_SUBDOMAIN = frozenset(
    (
        "pixnet.net",
        "wordpress.com",
        "fc2.com",
        "weebly.com",
        "substack.com",
        "tumblr.com",
        "medium.com",
        "nidbox.com",
    )
)
SHARED_SUBDOMAINS = frozenset(("www", "m", "blog"))
#: The part of the path that names the author.
BLOGS_BY_PATH = {
    "medium.com": r"/@[\w.-]+",
    "matters.town": r"/@[\w.-]+",
    "threads.com": r"/@[\w.-]+",
    "ameblo.jp": r"/[\w-]+(?=/)",
}
#: The part of a URL that names a thread on PTT, Dcard, Discuz!, Discourse, Mobile01, phpBB and Bahamut.
FORUM_THREAD = (
    r"M\.\d{9,10}\.A[.\w]{0,4}|/f/\w+/p/\d+|/thread-\d+|/t/[^/?]+/\d+|(?<=[?&])(?:tid|t|snA)=\d{1,9}\b"
)
