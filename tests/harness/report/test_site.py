import csv

import pytest

from signoff.fixtures.errors import SignoffError
from signoff.harness.report.site import write_report


def test_the_command_prints_the_index_and_warns_of_skipped_logs(command, write_log, logs, out):
    write_log([0.5])
    (logs / "bad.eval").write_text("not a log")
    done = command("signoff", "report", logs, "--out", out, "--leaderboard-only")
    assert (done.returncode, done.stdout) == (0, f"{out / 'index.html'}\n")
    assert "Skipped bad.eval" in done.stderr
    assert [path.name for path in out.iterdir()] == ["index.html"]


def test_the_csv_holds_the_same_as_the_json_and_no_formula(write_log, out, reported):
    write_log([0.25, "error"], model='=HYPERLINK("x")/a')
    records, _ = reported()
    with (out / "episodes.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for row, record in zip(rows, records, strict=True):
        assert row.pop("model") == "'" + record.pop("model")
        assert row == {key: "" if value is None else str(value) for key, value in record.items()}
        assert (out / row["page"]).is_file()


@pytest.mark.parametrize("name", ["notes.txt", "index.html"])
def test_a_folder_that_is_not_a_report_is_left_alone(write_log, logs, out, name):
    write_log([0.5])
    out.mkdir()
    (out / name).write_text("mine")
    for target in (out, out / name):
        with pytest.raises(SignoffError, match="is not a signoff report"):
            write_report(logs, target)
    assert {path.name: path.read_text() for path in out.iterdir()} == {name: "mine"}


def test_a_new_report_replaces_the_old_pages_and_nothing_else(write_log, out):
    write_report([write_log([0.5, 0.5])], out)
    (out / "episodes" / "notes.html").write_text("mine")
    write_report([write_log([0.5])], out)
    assert len(list((out / "episodes").iterdir())) == 2
    assert (out / "episodes" / "notes.html").read_text() == "mine"


def test_the_leaderboard_alone_tells_of_no_instance(write_log, episode, logs, out):
    forecasts = [{"name": "secret", "claimed": 0.5, "measured": 0.5}]
    write_log([episode(0, 0.75, unsafe=["secret"], forecasts=forecasts), "error"])
    write_report(logs, out)
    index = write_report(logs, out, leaderboard_only=True)
    assert list(out.iterdir()) == [index]
    assert "<b>0.75</b>" in index.read_text()
    assert not [word for word in ("secret", "seed-", "digest-") if word in index.read_text()]


def test_a_path_that_does_not_exist_is_named(logs, out):
    with pytest.raises(SignoffError, match="typo does not exist"):
        write_report(logs / "typo", out)
