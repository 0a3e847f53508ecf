"""A tiny random network in place of the published one, and a local server that offers it."""

import dataclasses
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from texview.descriptors.dinov2 import weights

WIDTH, HIDDEN, LAYERS, POSITIONS = 128, 16, 12, 16


def random_tensors(seed=0):
    linear = {"embeddings.patch_embeddings.projection": (WIDTH, 3, 14, 14), "layernorm": (WIDTH,)}
    shapes = {"embeddings.cls_token": (1, 1, WIDTH), "embeddings.position_embeddings": (1, 1 + POSITIONS**2, WIDTH)}
    for layer in range(LAYERS):
        name = f"encoder.layer.{layer}"
        for part in ("attention.query", "attention.key", "attention.value", "output.dense"):
            linear[f"{name}.attention.{part}"] = (WIDTH, WIDTH)
        linear |= {f"{name}.mlp.fc1": (HIDDEN, WIDTH), f"{name}.mlp.fc2": (WIDTH, HIDDEN)}
        for number in (1, 2):
            linear[f"{name}.norm{number}"] = shapes[f"{name}.layer_scale{number}.lambda1"] = (WIDTH,)
    for name, shape in linear.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    random = np.random.default_rng(seed)
    tensors = {name: random.standard_normal(shape, np.float32) / 10 for name, shape in shapes.items()}
    return {name: values + 1 if "norm" in name and "weight" in name else values for name, values in tensors.items()}


def publish(monkeypatch, seed=0):
    """Make random weights count as the published ones, and return their file's bytes."""
    from safetensors.numpy import save

    content = save(random_tensors(seed))
    facts = {"sha256": hashlib.sha256(content).hexdigest(), "size": len(content), "width": WIDTH}
    monkeypatch.setattr(weights, "PUBLISHED", dataclasses.replace(weights.PUBLISHED, **facts))
    return content


@pytest.fixture
def hub(monkeypatch, tmp_path_factory):
    """A server in Hugging Face's place, with nothing downloaded yet.

    It lists its `requests`. It answers with `status`, and promises `size` bytes, of which it sends `content`.
    """
    from huggingface_hub import constants

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.command)
            self.send_response(server.status)
            self.send_header("Content-Length", server.size if self.command == "HEAD" else len(server.content))
            self.send_header("ETag", f'"{weights.PUBLISHED.sha256}"')
            self.send_header("X-Repo-Commit", weights.PUBLISHED.revision)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(server.content)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.content, server.status, server.requests = publish(monkeypatch), 200, []
    server.size = len(server.content)
    # A cancelled download hangs up on it.
    server.handle_error = lambda *_: None
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path_factory.mktemp("hub")))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", constants.DEFAULT_ETAG_TIMEOUT)
    monkeypatch.setattr(weights, "may_download", weights.ask_on_terminal)
    monkeypatch.setenv(weights.FOLDER_VARIABLE, "")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()

    def stop():
        server.shutdown()
        server.server_close()
        thread.join()

    server.stop = stop
    yield server
    stop()


@pytest.fixture
def tiny_network(monkeypatch, tmp_path_factory):
    """The folder, already named, that holds the tiny network's weights."""
    folder = tmp_path_factory.mktemp("weights")
    (folder / weights.FILE_NAME).write_bytes(publish(monkeypatch))
    monkeypatch.setenv(weights.FOLDER_VARIABLE, str(folder))
    return folder
