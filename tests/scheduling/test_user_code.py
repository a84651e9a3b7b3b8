"""What the user's Python can't get away with in a run: real waits, sockets and swallowed errors."""

import asyncio
import http.client
import queue
import socket
import sqlite3
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from time import sleep as nap
from types import SimpleNamespace

import pytest
import requests
from requests.adapters import HTTPAdapter, Retry

from pytest_jitterbit import (
    Harmony,
    SimulationError,
    UnsupportedError,
)

URL = "https://api.example.com/"


def run(jitterbit, function):
    return jitterbit.run(jitterbit.project.operation("Step", lambda context: function() and None))


def seconds_taken(jitterbit, function):
    before = jitterbit.clock.now
    assert run(jitterbit, function).status == "Success"
    return (jitterbit.clock.now - before).total_seconds()


def swallowing(function):
    def swallow():
        with suppress(BaseException):
            function()

    return swallow


class Client:
    pause = time.sleep

    def __init__(self):
        self.rest = time.sleep


def by_default(seconds, sleep=time.sleep):
    sleep(seconds)


def by_keyword(seconds, *, sleep=time.sleep):
    sleep(seconds)


def enclosing():
    from time import sleep

    return lambda seconds: sleep(seconds)


WAITS = {
    "alias": lambda: lambda seconds: nap(seconds),
    "closure": enclosing,
    "default": lambda: by_default,
    "keyword": lambda: by_keyword,
    "partial": lambda: partial(time.sleep),
    "class": lambda: lambda seconds: Client().pause(seconds),
    "instance": lambda: lambda seconds, client=Client(): client.rest(seconds),  # noqa: B008
    "event": lambda: lambda seconds: threading.Event().wait(seconds),
    "asyncio": lambda: lambda seconds: asyncio.run(asyncio.sleep(seconds)),
}


@pytest.mark.parametrize("way", WAITS)
def test_a_wait_passes_simulated_time(jitterbit, way):
    wait = WAITS[way]()
    assert seconds_taken(jitterbit, lambda: wait(2.25)) == 2.25


def test_the_real_sleep_is_back_afterwards(jitterbit):
    real = [time.sleep]
    run(jitterbit, lambda: nap(1))
    assert real[0] is time.sleep is nap is Client.pause is by_default.__defaults__[0]


def test_a_sleep_imported_during_one_run_works_in_the_next():
    helper = SimpleNamespace()
    with Harmony() as first:
        run(first, lambda: setattr(helper, "sleep", time.sleep))
    with Harmony() as second:
        assert seconds_taken(second, lambda: helper.sleep(2)) == 2


def test_event_loops_of_two_chains_overlap(jitterbit):
    async def both():
        await asyncio.gather(asyncio.sleep(1), asyncio.sleep(3))

    jitterbit.start(jitterbit.project.operation("Other", lambda context: asyncio.run(both())))
    assert seconds_taken(jitterbit, lambda: asyncio.run(both())) == 3


def test_another_chain_can_set_an_event(jitterbit):
    event = threading.Event()
    jitterbit.start(jitterbit.project.operation("Other", "Sleep(1.5)", lambda context: event.set()))
    assert seconds_taken(jitterbit, lambda: event.wait(100)) == 2


def test_threads_can_work_for_a_step(jitterbit):
    def work():
        with ThreadPoolExecutor() as pool:
            pool.submit(time.sleep, 0.05).result(timeout=30)
        asyncio.run(asyncio.wait_for(asyncio.to_thread(time.sleep, 0.05), 30))

    assert seconds_taken(jitterbit, work) == 0


async def forever():
    await asyncio.Event().wait()


@pytest.mark.parametrize(
    "wait",
    [lambda: threading.Event().wait(), lambda: queue.Queue().get(timeout=9), lambda: asyncio.run(forever())],
)
def test_a_wait_that_nothing_ends_stops_the_test(jitterbit, wait, monkeypatch):
    monkeypatch.setattr("pytest_jitterbit.scheduling.waits._PATIENCE", 0.01)
    with pytest.raises(UnsupportedError, match="nothing ended the wait"):
        run(jitterbit, swallowing(wait))


def test_the_pauses_of_a_retrying_session_pass(jitterbit):
    jitterbit.http.get(URL, status=503, headers={"Retry-After": "7"})
    jitterbit.http.get(URL)
    session = requests.Session()
    session.mount(URL, HTTPAdapter(max_retries=Retry(2, status_forcelist=[503])))
    assert seconds_taken(jitterbit, lambda: session.get(URL).raise_for_status()) == 7


def raising(error):
    def fail(*arguments):
        raise error

    return fail


@pytest.mark.parametrize(
    "error", [AssertionError(), KeyError(), FileNotFoundError(), pytest.fail.Exception()]
)
@pytest.mark.parametrize("place", ["callback", "matcher", "mock"])
def test_an_error_of_the_tests_own_cannot_be_swallowed(jitterbit, place, error):
    def step(context):
        with suppress(BaseException):
            context.run_operation("Child") if place == "mock" else requests.get(URL)

    jitterbit.project.operation("Child", "1")
    if place == "mock":
        jitterbit.mock("Child", side_effect=raising(error))
    elif place == "matcher":
        jitterbit.http.get(URL, match=[raising(error)])
    else:
        jitterbit.http.add_callback("GET", URL, raising(error))
    with pytest.raises(type(error)):
        jitterbit.run(jitterbit.project.operation("Step", step))


def test_it_reaches_the_test_while_the_step_sleeps_on(jitterbit):
    jitterbit.http.add_callback("GET", URL, raising(AssertionError()))
    get = swallowing(lambda: requests.get(URL))
    started = jitterbit.start(jitterbit.project.operation("Step", lambda context: get() or time.sleep(9)))
    with pytest.raises(AssertionError):
        jitterbit.clock.advance(seconds=1)
    jitterbit.settle()
    assert started.status == "Success"


@pytest.mark.parametrize("error", [requests.Timeout(), ConnectionResetError(), None])
def test_a_failure_that_a_route_stages_can_be_caught(jitterbit, error):
    if error:
        jitterbit.http.add_callback("GET", URL, raising(error))
    else:
        jitterbit.http.get(URL, body=ValueError("staged"))
    assert run(jitterbit, swallowing(lambda: requests.get(URL))).status == "Success"


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


def connect(address, method="connect"):
    with socket.socket() as client:
        getattr(client, method)(address)


def in_a_thread(address):
    with ThreadPoolExecutor() as pool:
        pool.submit(connect, address)


@pytest.mark.parametrize(
    "reach",
    [
        connect,
        in_a_thread,
        lambda address: connect(address, "connect_ex"),
        lambda address: http.client.HTTPConnection(*address, timeout=1).connect(),
        lambda address: urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            "http://{}:{}/".format(*address), timeout=1
        ),
        lambda address: asyncio.run(asyncio.open_connection(*address)),
    ],
)
def test_a_step_cannot_open_a_connection(jitterbit, server, reach):
    with pytest.raises(UnsupportedError, match="tried to reach .*127.0.0.1"):
        run(jitterbit, swallowing(lambda: reach(server.getsockname())))
    with pytest.raises(BlockingIOError):
        server.accept()
    connect(server.getsockname())


def test_a_step_cannot_send_a_datagram(jitterbit):
    with socket.socket(type=socket.SOCK_DGRAM) as own:
        own.bind(("127.0.0.1", 0))
        with pytest.raises(UnsupportedError, match="tried to reach"):
            run(jitterbit, lambda: own.sendto(b"hello", own.getsockname()))


def test_a_callback_cannot_open_a_connection(jitterbit, server):
    jitterbit.http.add_callback("GET", URL + "a", lambda request: connect(server.getsockname()))
    with pytest.raises(UnsupportedError, match="tried to reach"):
        jitterbit.run(jitterbit.project.operation("Get", jitterbit.project.http("API", URL).get("a")))


def test_a_connection_that_the_test_opened_keeps_working(jitterbit, server):
    with socket.create_connection(server.getsockname()) as client:
        run(jitterbit, lambda: client.sendall(b"hello"))
    server.setblocking(True)
    with server.accept()[0] as accepted:
        assert accepted.recv(5) == b"hello"


def test_a_database_that_the_test_handed_over_may_connect_late(jitterbit, server):
    with closing(sqlite3.connect(":memory:")) as real:
        lazy = SimpleNamespace(
            cursor=lambda: connect(server.getsockname()) or real.cursor(),
            commit=real.commit,
            rollback=real.rollback,
        )
        database = jitterbit.project.database("Shop")
        jitterbit.connect("Shop", lazy)
        jitterbit.project.operation("Query", f'$one = DBLookup("{database.tag}", "SELECT 1")')
        step = jitterbit.project.operation("Step", lambda context: context.run_operation("Query"))
        assert jitterbit.run(step)["Query"].status == "Success"


def test_a_generator_of_items_sees_the_simulated_time(cloud_datastore, frozen_clock):
    storage = cloud_datastore.create_key_storage("S")
    [item] = storage.insert_many({"key": key, "value": time.time()} for key in "a")
    assert float(item.value) == frozen_clock.now.timestamp()


def test_a_generator_side_effect_is_intercepted(jitterbit):
    import requests

    jitterbit.mock("SfLookup", side_effect=(requests.get("https://api.example/a") for _ in "1"))
    with pytest.raises(UnsupportedError, match="No route answers"):
        jitterbit.evaluate('SfLookup("org", "query")')


@pytest.mark.jitterbit(max_script_steps=20_000)
def test_a_loop_that_only_watches_the_time_is_refused(jitterbit, frozen_clock):
    def wait(pause):
        deadline = time.time() + 300
        while time.time() < deadline:
            pause()

    assert seconds_taken(jitterbit, lambda: wait(lambda: time.sleep(1))) == 300
    with pytest.raises(SimulationError, match="read the time 200 times"):
        jitterbit.run(jitterbit.project.operation("Spin", lambda context: wait(lambda: None)))


def test_a_thread_that_never_ends_is_not_waited_for(jitterbit, monkeypatch):
    monkeypatch.setattr("pytest_jitterbit.scheduling.waits._PATIENCE", 0.01)
    release = threading.Event()
    thread = threading.Thread(target=release.wait)
    thread.start()
    try:
        assert seconds_taken(jitterbit, lambda: thread.join(600)) == 600
        with pytest.raises(UnsupportedError, match="waited for a thread"):
            jitterbit.run(jitterbit.project.operation("Join", lambda context: thread.join()))
    finally:
        release.set()
