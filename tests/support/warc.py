"""WARC records, written by hand so that they can be broken."""


def record(kind, url, block, content_type):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
        f"Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def response(url, body, headers=None, status="200 OK"):
    fields = {"Content-Type": "text/html"} | (headers or {})
    head = f"HTTP/1.1 {status}\r\n" + "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    block = f"{head}\r\n".encode() + (body.encode() if isinstance(body, str) else body)
    return record("response", url, block, "application/http; msgtype=response")
