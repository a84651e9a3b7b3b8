"""The index of routes chooses what responses itself would."""

import re
from random import Random

import pytest
from requests import Request
from responses import Response
from responses.registries import FirstMatchRegistry

from pytest_jitterbit.services.routes import IndexedRegistry

PATHS = (
    "",
    "/",
    "/a",
    "/A",
    "/a/",
    "/a?x=1",
    "/a?x=2",
    "/a?y=&x=1",
    "/a b",
    "/a%20b",
    "/é",
    "/b/../a",
    "/a#top",
)
URLS = [f"https://{host}{path}" for host in ("example.com", "EXAMPLE.com") for path in PATHS]


def answers(registry, seed):
    random = Random(seed)
    for number in range(60):
        method, url = random.choice(["GET", "GET", "POST"]), random.choice(URLS)
        action = random.random()
        if action < 0.45:
            registry.add(Response(method, url, body=str(number)))
        elif action < 0.5:
            registry.add(Response(method, re.compile(".*/a"), body=str(number)))
        elif action < 0.53:
            registry.remove(Response(method, url))
        elif action < 0.57 and Response(method, url) in registry.registered:
            registry.replace(Response(method, url, body=str(number)))
        else:
            request = Request(method, url).prepare()
            route, _ = registry.find(request)
            if route:
                route.calls.add(request, None)
            yield route and route.body, [each.body for each in registry.registered]


@pytest.mark.parametrize("seed", range(30))
def test_the_same_route_answers(seed):
    assert list(answers(IndexedRegistry(), seed)) == list(answers(FirstMatchRegistry(), seed))


def test_one_response_added_twice_is_two_routes():
    registry, route = IndexedRegistry(), Response("GET", URLS[0])
    assert registry.add(route) is route
    assert registry.add(route) is not route
