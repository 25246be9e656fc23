"""The download of a model, from a server on loopback."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from vfoa_ros.errors import VfoaError
from vfoa_ros.vision.io.downloads import FACE_LANDMARKER, FACE_MESH, YUNET, ModelFile, model_path

CONTENT = bytes(range(256)) * 400


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header('Content-Length', len(CONTENT))
        self.end_headers()
        self.wfile.write(self.server.content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv('VFOA_MODELS', raising=False)
    monkeypatch.setenv('XDG_CACHE_HOME', str(tmp_path))
    monkeypatch.setenv('no_proxy', '*')
    with HTTPServer(('127.0.0.1', 0), Handler) as server:
        server.requests, server.status, server.content = 0, 200, CONTENT
        url = f'http://127.0.0.1:{server.server_port}/model.onnx'
        server.model = ModelFile(url, hashlib.sha256(CONTENT).hexdigest())
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_it_is_downloaded_once_and_again_if_the_copy_is_damaged(server):
    path = model_path(server.model)
    assert (model_path(server.model), path.read_bytes(), server.requests) == (path, CONTENT, 1)
    path.write_bytes(b'damaged')
    assert model_path(server.model).read_bytes() == CONTENT
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ('status', 'content', 'cause'),
    [(200, CONTENT[:999], 'cut off'), (200, CONTENT[::-1], 'SHA-256'), (404, b'', 'Not Found')],
    ids=['cut off', 'changed', 'gone'],
)
def test_a_failed_download_leaves_nothing_and_says_what_to_do(
    server, tmp_path, status, content, cause
):
    server.status, server.content = status, content
    with pytest.raises(VfoaError, match=f'model.onnx .*{cause}.*put that file in {tmp_path}'):
        model_path(server.model)
    assert not any(tmp_path.iterdir())
    server.status, server.content = 200, CONTENT
    assert model_path(server.model).read_bytes() == CONTENT


def test_with_no_network_it_says_which_file_to_put_where(server, tmp_path):
    server.shutdown()
    server.server_close()
    with pytest.raises(VfoaError, match=f'model.onnx .*put that file in {tmp_path}.*VFOA_MODELS'):
        model_path(server.model)


def test_a_given_folder_is_checked_and_nothing_is_downloaded(server, tmp_path, monkeypatch):
    monkeypatch.setenv('VFOA_MODELS', str(tmp_path))
    with pytest.raises(VfoaError, match=f'model.onnx is not in {tmp_path}'):
        model_path(server.model)
    (tmp_path / 'model.onnx').write_bytes(CONTENT[:-1])
    with pytest.raises(VfoaError, match='SHA-256 is wrong'):
        model_path(server.model)
    assert server.requests == 0


@pytest.mark.parametrize('model', [YUNET, FACE_LANDMARKER, FACE_MESH], ids=lambda model: model.name)
def test_the_checksums_are_those_of_the_real_files(shared, model):
    assert model.matches((shared / 'models' / model.name).read_bytes())
