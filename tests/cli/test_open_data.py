"""Downloads, from a stand-in for GWOSC on the loopback address."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import pytest
import strain_files as files
from strain_files import RATE, START, STRAIN, noise_likelihood

EVENTS = "/api/v2/event-versions"
RUNS = "/api/v2/runs"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        path = urlsplit(self.path).path
        body = self.server.replies.get(path)
        faults = self.server.faults.get(path)
        fault = faults.pop() if faults else None
        self.send_response(fault if isinstance(fault, int) else 200 if body else 404)
        self.send_header("Retry-After", "0")
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if body and not isinstance(fault, int):
            self.wfile.write(body[:100] if fault == "cut" else body)

    def log_message(self, *_):
        pass


class StandIn(HTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder = folder
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.faults, self.requests = {}, {}, []
        self.offer_list(EVENTS, [])
        self.offer_list(RUNS, [])

    def offer_list(self, path, results):
        """One result a page."""
        pages = [path] + [f"{path}/page-{i}" for i in range(1, len(results))]
        for i, page in enumerate(pages):
            following = self.address + pages[i + 1] if i + 1 < len(pages) else None
            reply = {"results": results[i : i + 1], "next": following, "num_pages": len(pages)}
            self.replies[page] = json.dumps(reply).encode()

    def offer_strain(self, tag, first, end):
        name = f"H-H1_{tag}-{START + first}-{end - first}.hdf5"
        files.write_gwosc(self.folder / name, STRAIN[first * RATE : end * RATE], START + first)
        self.replies[f"/{name}"] = (self.folder / name).read_bytes()
        return f"{self.address}/{name}"

    def offer_run(self):
        run = {"name": "O3", "detectors": ["H1"], "gps_start": START, "gps_end": START + 32}
        self.offer_list(RUNS, [run | {"name": "O1", "gps_start": 1, "gps_end": 2}, run])
        urls = [self.offer_strain("O3", 0, 22), self.offer_strain("O3", 22, 32)]
        self.offer_list(f"{RUNS}/O3/strain-files", [{"hdf5_url": url} for url in urls])
        return [urlsplit(url).path for url in urls]

    def downloads(self):
        return [path for path in self.requests if path.endswith(".hdf5")]


@pytest.fixture
def server(tmp_path, monkeypatch):
    with StandIn(tmp_path) as stand_in:
        monkeypatch.setenv("GWOSC_SERVER_URL", stand_in.address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        threading.Thread(target=stand_in.serve_forever, args=[0.01]).start()
        yield stand_in
        stand_in.shutdown()


@pytest.fixture
def words(simulation, server):
    """They ask the stand-in for the strain that the configuration has in a file."""
    download = ["--data-dict", "None", "--channel-dict", "{H1: GWOSC}"]
    host = ["--fetch-open-data-kwargs", f"{{host: {server.address}}}"]
    return [files.real_data(simulation), *download, *host]


def test_a_runs_files_are_fetched_once(chorus, server, words):
    paths = server.offer_run()
    local = noise_likelihood(chorus, words[0])
    assert noise_likelihood(chorus, *words) == local
    assert server.downloads() == paths
    query = f"detector=H1&start={START + 20}&stop={START + 25}&sample-rate=16"
    assert f"{RUNS}/O3/strain-files?{query}" in server.requests
    server.requests.clear()
    assert noise_likelihood(chorus, *words) == local
    assert not server.requests


def test_the_best_releases_shortest_file_is_chosen(chorus, server, words):
    server.offer_run()
    releases = [("GWTC-marginal", 3), ("GWTC-confident", 1), ("GWTC-confident", 2)]
    event = {"gps": START + 22.2, "detectors": ["H1"]}
    events = [event | {"catalog": c, "version": v, "shortName": f"GW-v{v}"} for c, v in releases]
    server.offer_list(EVENTS, events)
    for version in [1, 2, 3]:
        urls = [server.offer_strain(f"R{version}", *span) for span in [(0, 32), (18, 26), (21, 23)]]
        server.offer_list(
            f"{EVENTS}/GW-v{version}/strain-files", [{"download_url": u} for u in urls]
        )
    assert noise_likelihood(chorus, *words) == noise_likelihood(chorus, words[0])
    chorus("check", *words, "--fetch-open-data-kwargs", "{version: 1, sample_rate: 4096}")
    assert server.downloads() == [f"/H-H1_R{v}-{START + 18}-8.hdf5" for v in [2, 1]]


def test_passing_faults_are_retried(chorus, server, words):
    paths = server.offer_run()
    server.faults = {RUNS: [503, 429], paths[0]: [502, "cut"]}
    assert noise_likelihood(chorus, *words) == noise_likelihood(chorus, words[0])


def test_lasting_faults_name_the_address(chorus, server, words):
    server.faults = {EVENTS: [404] + [503] * 10}
    assert "503" in chorus("check", *words, status=1).stderr
    assert len(server.requests) == 10
    assert server.address + EVENTS in chorus("check", *words, status=1).stderr
    assert len(server.requests) == 11


def test_a_wrong_reply_is_not_kept(chorus, server, words, tmp_path):
    server.replies[server.offer_run()[0]] = b"<html>Down for maintenance</html>"
    assert "not the file asked for" in chorus("check", *words, status=1).stderr
    assert not list((tmp_path / "cache" / "chorus" / "gwosc").iterdir())


def test_a_time_without_open_data_is_bad_input(chorus, words):
    assert "has no data at 16384 Hz" in chorus.refusal("check", *words)


def test_nothing_is_fetched_without_need(chorus, server, words):
    chorus("check", *words, "--settings-only")
    chorus("check", *words, "--data-dict", "{H1: strain.hdf5}")
    assert not server.requests
