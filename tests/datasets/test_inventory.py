import json

from typer.testing import CliRunner

from ngml.cli import app
from ngml.datasets.catalog import FILES


def run(*arguments):
    return CliRunner().invoke(app, ["data", *map(str, arguments)])


def test_all_files_ready(course):
    result = run()
    assert result.exit_code == 0
    assert "29 of 29 files are ready" in result.stdout
    assert str(course) in result.stdout


def test_json_tells_found_from_damaged_and_missing(tmp_path):
    (tmp_path / "ex1data1.txt").write_text("1,2\n")
    (tmp_path / "ex1data2.txt").write_text("<html>")
    result = run("--data", tmp_path, "--offline", "--json")
    files = json.loads(result.stdout)["files"]
    assert result.exit_code == 1
    assert [file["name"] for file in files] == list(FILES)
    assert [file["status"] for file in files[:3]] == ["course", "damaged", "missing"]
    assert files[0]["path"] == str(tmp_path / "ex1data1.txt")
    assert "web page" in files[1]["problem"]


def test_missing_files_are_fetched(course, server, cache, monkeypatch):
    monkeypatch.setenv("NGML_DATA", "")
    server.files["vocab.txt"] = (course / "vocab.txt").read_bytes()
    server.offer("wrong", "good")
    result = run()
    assert (result.exit_code, result.stderr) == (1, "")
    assert "1 of 29 files are ready" in result.stdout
    assert [file.name for file in cache.iterdir()] == ["vocab.txt"]


def test_a_folder_that_does_not_exist_is_bad_input(tmp_path):
    result = run("--data", tmp_path / "typo")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "typo does not exist" in result.stderr
