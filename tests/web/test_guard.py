import socket
from urllib.parse import quote, urlsplit

import httpx
import pytest

from shotseek.web.context import LIMITS


def every_request(site):
    described = site.api.get("openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in described.items() for method in methods]
    return [*routes, ("get", "/"), ("get", "/scripts/main.js"), ("get", "/api/openapi.json")]


@pytest.fixture
def stranger(site):
    with httpx.Client(base_url=site.address.split("/?")[0], trust_env=False) as client:
        yield client


def test_every_route_refuses_no_token_a_foreign_host_and_a_foreign_origin(site, stranger):
    token = {"Authorization": site.api.headers["Authorization"]}
    port = urlsplit(site.address).port
    refused = [
        ({}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        (token | {"Host": f"example.test:{port}"}, 403),
        (token | {"Host": "127.0.0.1:1"}, 403),
        (token | {"Origin": "http://example.test"}, 403),
        (token | {"Origin": f"http://127.0.0.1:{port}.example.test"}, 403),
        (token | {"Origin": "http://127.0.0.1:1"}, 403),
        (token | {"Origin": "null"}, 403),
    ]
    requests = every_request(site)
    assert len(requests) > 30
    for method, path in requests:
        for headers, status in refused:
            assert stranger.request(method, path, headers=headers).status_code == status, path


def test_the_printed_address_gives_a_cookie_that_only_the_page_itself_can_use(site, stranger):
    opened = stranger.get(site.address)
    assert opened.status_code == 200
    assert "HttpOnly" in opened.headers["Set-Cookie"]
    assert "SameSite=Strict" in opened.headers["Set-Cookie"]
    policy = opened.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert stranger.get("/api/status", headers={"Sec-Fetch-Site": "same-origin"}).status_code == 200
    assert stranger.get("/api/status", headers={"Sec-Fetch-Site": "same-site"}).status_code == 401


def test_a_path_is_not_an_id(site, footage):
    path = str(footage / "beach.mp4")
    for named in (quote(path, safe=""), path, "beach.mp4", quote("../beach.mp4", safe="")):
        for route in (
            f"media/{named}",
            f"media/{named}/file",
            f"media/{named}/frame?time=0",
            f"media/{named}/piece?start=0&end=1",
            f"moments/{named}/keyframe",
            f"pictures/{named}",
            f"exports/{named}",
            f"traces/{named}",
        ):
            assert site.api.get(route).status_code in (400, 404), route
    for field in ("like", "picture", "video"):
        assert site.api.post("search", json={"query": {field: path}}).is_client_error


def test_an_upload_over_its_limit_is_refused_before_it_is_read(site):
    address = urlsplit(site.address)
    limits = {"pictures": LIMITS.picture, "tables": LIMITS.table, "traces": LIMITS.video}
    for route, limit in limits.items():
        with socket.create_connection((address.hostname, address.port), timeout=30) as connection:
            connection.sendall(
                f"POST /api/{route}?name=a&{address.query} HTTP/1.1\r\nHost: {address.netloc}\r\n"
                f"Content-Length: {limit + 1}\r\n\r\n".encode()
            )
            assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_malformed_requests_get_a_message(site):
    for query in (
        {"area": "a,b"},
        {"at": -1},
        {"folder": "a\0b"},
        {"words": "a" * 1001},
        {"since": "yesterday"},
        {"unknown": 1},
    ):
        response = site.api.post("search", json={"query": query})
        assert response.status_code == 400
        assert next(iter(query)) in response.json()["detail"]
